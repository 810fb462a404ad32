import { type CSSResult, css, html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import { isComposing } from "../page/keys.js";
import type { Translate } from "../strings.js";

export interface TextEditor {
  part: "editor" | "comment" | "title-editor";
  /** The id of the message or conversation that the text is for. */
  id: string;
  label: string;
  text: string;
  hint?: string;
  submitLabel: string;
  canSubmit: boolean;
  onInput(text: string): void;
  onSubmit(): void;
  onCancel(): void;
}

/** A field for an edit, a comment or a title. Enter submits, and Escape cancels. */
export function textEditor(editor: TextEditor, t: Translate): TemplateResult {
  const { part, id, label, text, hint, submitLabel, canSubmit, onCancel } = editor;
  const submit = (): void => {
    if (canSubmit) editor.onSubmit();
  };
  function onKeyDown(event: KeyboardEvent): void {
    const isInField = event.target instanceof HTMLTextAreaElement;
    const isSubmit = isInField && event.key === "Enter" && !event.shiftKey;
    if (isComposing(event) || (!isSubmit && event.key !== "Escape")) return;
    // This also keeps Escape from closing the panel.
    event.preventDefault();
    if (isSubmit) submit();
    else onCancel();
  }
  const onInput = (event: Event): void =>
    editor.onInput((event.target as HTMLTextAreaElement).value);

  // The field grows as the composer's does, and has that one's styles.
  return html`<div class="text-editor" part=${part} aria-live="off" @keydown=${onKeyDown}>
    <div class="field" data-copy=${text}>
      <textarea rows="1" data-for=${id} dir=${text ? "auto" : nothing} enterkeyhint="done" aria-label=${label}
        placeholder=${label} aria-describedby=${hint ? `hint-${id}` : nothing} .value=${live(text)} @input=${onInput}></textarea>
    </div>
    ${hint ? html`<p class="editor-hint" id="hint-${id}">${hint}</p>` : nothing}
    <div class="editor-buttons">
      <button class="plain" @click=${onCancel}>${t("cancel")}</button>
      <button class="plain confirm" ?disabled=${!canSubmit} ${disabledAtFirst()} @click=${submit}>${submitLabel}</button>
    </div>
  </div>`;
}

/** Puts the caret at the end of an editor's text, with all of the editor in view. */
export function focusEditor(parent: ParentNode, id: string): HTMLTextAreaElement | null {
  const field = parent.querySelector<HTMLTextAreaElement>(`textarea[data-for="${CSS.escape(id)}"]`);
  field?.focus({ preventScroll: true });
  field?.setSelectionRange(field.value.length, field.value.length);
  field?.closest(".text-editor")?.scrollIntoView({ block: "nearest" });
  return field;
}

export const textEditorStyles: CSSResult = css`
  .text-editor {
    display: grid; gap: 4px; width: 100%; padding: 6px; scroll-margin: 8px;
    border: 1px solid var(--_border); border-radius: var(--_radius); background: var(--_background);
  }
  .text-editor:has(textarea:focus) { border-color: var(--_link); }
  .editor-hint { padding-inline: 8px; color: var(--_muted); font-size: 12.5px; }
  .editor-buttons { display: flex; justify-content: flex-end; gap: 6px; font-size: 13px; }
  .editor-buttons .confirm:enabled { border-color: transparent; background: var(--_accent); color: var(--_on-accent); }
  .editor-buttons .confirm:disabled { color: var(--_muted); cursor: default; }
  @media (pointer: coarse) { .editor-buttons .plain { min-height: 40px; } }
`;
