import { windowOf } from "./events.js";

/** The element that has the focus in a document, looking into open shadow roots. */
export function focusedIn(page: Document): Element | null {
  let focused = page.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused === page.body ? null : focused;
}

/** Returns whether the element, or a part of it, has the focus now. */
export function focus(element: Element): boolean {
  const page = element.ownerDocument;
  moveFocus(page, () => (element as HTMLElement).focus?.({ preventScroll: true }));
  return (element.getRootNode() as Document | ShadowRoot).activeElement === element;
}

export function blur(page: Document): void {
  moveFocus(page, () => (focusedIn(page) as HTMLElement | null)?.blur());
}

/** In a window that is in the background the focus moves silently, so its events are sent from here. */
function moveFocus(page: Document, move: () => void): void {
  const before = focusedIn(page);
  let wasAnnounced = false;
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  for (const type of ["focus", "blur"]) {
    for (const target of [page.defaultView, before])
      target?.addEventListener(type, () => (wasAnnounced = true), options);
  }
  move();
  listening.abort();

  const after = focusedIn(page);
  if (wasAnnounced || after === before) return;
  if (before) announce(before, ["blur", "focusout"], after);
  if (after) announce(after, ["focus", "focusin"], before);
}

function announce(element: Element, types: [string, string], relatedTarget: Element | null): void {
  const { FocusEvent } = windowOf(element);
  const [own, bubbling] = types;
  element.dispatchEvent(new FocusEvent(own, { composed: true, relatedTarget }));
  element.dispatchEvent(new FocusEvent(bubbling, { bubbles: true, composed: true, relatedTarget }));
}
