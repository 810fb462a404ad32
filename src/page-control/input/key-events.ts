import { FROM_PERSON, windowOf } from "./events.js";
import { focusedIn } from "./focus.js";
import { isCharacter, type Keystroke, keystroke, MODIFIERS } from "./key-names.js";

/** Sends one keystroke's events, and does `defaultAction` between them unless the page prevents it. */
export function strike(element: Element, stroke: Keystroke, defaultAction: () => void): void {
  const { key, ctrlKey, metaKey } = stroke;
  const held = Object.entries(MODIFIERS).filter(([, flag]) => stroke[flag]);
  for (const [name, flag] of held)
    fireKey(element, "keydown", { ...keystroke(name), [flag]: true });

  const hasKeyPress = (isCharacter(key) || key === "Enter") && !ctrlKey && !metaKey;
  const charCode = key === "Enter" ? stroke.keyCode : (key.codePointAt(0) as number);
  const isAllowed =
    fireKey(element, "keydown", stroke) &&
    (!hasKeyPress || fireKey(element, "keypress", { ...stroke, keyCode: charCode, charCode }));
  const focusedBefore = focusedIn(element.ownerDocument);
  if (isAllowed) defaultAction();

  // The key comes up where its default action has put the focus, as with Tab.
  const focused = focusedIn(element.ownerDocument);
  const upOn = key === "Tab" && focused && focused !== focusedBefore ? focused : element;
  fireKey(upOn, "keyup", stroke);
  for (const [name] of held) fireKey(upOn, "keyup", keystroke(name));
}

function fireKey(
  element: Element,
  type: string,
  stroke: Keystroke & { charCode?: number },
): boolean {
  const view = windowOf(element);
  const init = { ...FROM_PERSON, ...stroke, which: stroke.keyCode, view };
  const event = new view.KeyboardEvent(type, init);
  const isPlainText = isCharacter(stroke.key) && stroke.key !== " ";
  return isPlainText ? element.dispatchEvent(event) : dispatchWithoutDefault(element, event);
}

/**
 * WebKit, unlike the others, does some default actions for made-up keys, and Enter would submit a
 * form twice. So the event is prevented once the page's last listener has seen it.
 */
function dispatchWithoutDefault(element: Element, event: Event): boolean {
  const view = windowOf(element);
  const listening = new AbortController();
  const { signal } = listening;
  let isAllowed: boolean | undefined;
  const preventIfLast = (): void => {
    const isLast = event.currentTarget === view && event.eventPhase === Event.BUBBLING_PHASE;
    if (!isLast && !event.cancelBubble) return;
    isAllowed ??= !event.defaultPrevented;
    event.preventDefault();
  };
  const listenAlongPath = (): void => {
    for (const target of event.composedPath()) {
      for (const capture of [true, false])
        target.addEventListener(event.type, preventIfLast, { capture, signal });
    }
    preventIfLast();
  };
  view.addEventListener(event.type, listenAlongPath, { capture: true, once: true, signal });
  const wasNotPrevented = element.dispatchEvent(event);
  listening.abort();
  return isAllowed ?? wasNotPrevented;
}
