const TYPING_EVENTS = [
  "keydown",
  "keyup",
  "keypress",
  "beforeinput",
  "input",
  "cut",
  "copy",
  "paste",
];

/**
 * Seen from the page, a key in the composer comes from `<rtc-agent>` and not from a text field, so
 * the page's shortcuts would take it. This stops such events at the shadow root.
 */
export function keepKeysInside(root: ShadowRoot): void {
  for (const type of TYPING_EVENTS) {
    root.addEventListener(type, (event) => {
      // Slotted content is the app's own, and its framework may listen further up.
      const isOurs = root.contains(event.target as Node);
      if (isOurs && !isForPage(event)) event.stopPropagation();
    });
  }
}

/** A dialog that holds an inline chat needs Tab, and an Escape that the chat had no use for. */
function isForPage(event: Event): boolean {
  if (!(event instanceof KeyboardEvent) || event.defaultPrevented || isComposing(event))
    return false;
  return event.key === "Tab" || event.key === "Escape";
}

/** Safari ends a composition before its last `keydown`, which only the key code gives away. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
