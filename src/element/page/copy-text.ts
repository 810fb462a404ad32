/** For how long a button says that it has copied. */
export const COPIED_MS = 2_000;

/** Puts text on the clipboard, for a press on `button`. Resolves with whether the browser let it. */
export async function copyText(text: string, button: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page on plain HTTP has no `navigator.clipboard`, and a frame may not be allowed to use it.
    return copySelection(text, button);
  }
}

function copySelection(text: string, button: HTMLElement): boolean {
  const field = document.createElement("textarea");
  field.value = text;
  // Read-only, so that a phone doesn't show its keyboard.
  field.readOnly = true;
  Object.assign(field.style, { position: "fixed", top: "0", opacity: "0" });
  // Beside the button, since all that is outside a modal dialog is inert.
  button.after(field);
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, field.value.length);
  const isCopied = document.execCommand("copy");
  button.focus({ preventScroll: true });
  field.remove();
  return isCopied;
}
