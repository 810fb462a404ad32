/** An element's own window, whose classes its frame's scripts compare events with. */
export function windowOf(element: Element): Window & typeof globalThis {
  return element.ownerDocument.defaultView ?? window;
}

/** What nearly all events of a person's input have in common. */
export const FROM_PERSON = { bubbles: true, cancelable: true, composed: true } as const;

/** Like each function here, it returns false if the page has prevented the default action. */
export function fireBeforeInput(element: Element, inputType: string, data: string | null): boolean {
  const { InputEvent } = windowOf(element);
  return element.dispatchEvent(new InputEvent("beforeinput", { ...FROM_PERSON, inputType, data }));
}

export function fireInput(element: Element, inputType = "", data: string | null = null): void {
  const { InputEvent } = windowOf(element);
  element.dispatchEvent(
    new InputEvent("input", { bubbles: true, composed: true, inputType, data }),
  );
}

export function fireChange(element: Element): void {
  element.dispatchEvent(new (windowOf(element).Event)("change", { bubbles: true }));
}
