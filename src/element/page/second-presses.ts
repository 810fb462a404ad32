import { DOUBLE_PRESS_MS } from "./disabled-at-first.js";

/** How far apart, in pixels, the two taps of a double tap may land. */
const DOUBLE_TAP_DISTANCE = 24;

/** Whether `next` is soon and near enough after `first` to make a double press of it. */
export function continuesPress(first: MouseEvent, next: MouseEvent): boolean {
  const distance = Math.hypot(next.x - first.x, next.y - first.y);
  return next.timeStamp - first.timeStamp < DOUBLE_PRESS_MS && distance < DOUBLE_TAP_DISTANCE;
}

/**
 * A press often puts another control under the pointer or the focus, such as Stop in place of Send.
 * This makes a double click, a double tap, a double Enter and a held Enter count as one press.
 */
export function ignoreSecondPresses(root: ShadowRoot): void {
  let isTouch = false;
  let lastClick: MouseEvent | undefined;
  /** Where the last click that was let through landed. */
  let firstTarget: EventTarget | null = null;
  let hasTypedSinceClick = false;
  let lastKey: { target: EventTarget | null; time: number } | undefined;

  function isSecondClick(event: MouseEvent): boolean {
    if (hasTypedSinceClick) return false;
    if (event.detail > 1) return true;
    // Safari doesn't count taps in `detail`.
    if (!isTouch || !lastClick || event.detail === 0) return false;
    return continuesPress(lastClick, event);
  }

  function onClick(event: MouseEvent): void {
    const target = event.target as Element;
    // A button in an app's own card, such as "one more", may well be pressed twice on purpose.
    const isRepeatInCard = !root.contains(target) && target === firstTarget;
    const isDisabled = root.contains(target) && target.closest('[aria-disabled="true"]');
    if (isDisabled || (isSecondClick(event) && !isRepeatInCard)) swallow(event);
    else firstTarget = target;
    lastClick = event;
    hasTypedSinceClick = false;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, timeStamp: time, repeat } = event;
    const isTyping = target instanceof HTMLTextAreaElement || !root.contains(target as Node);
    const isPress = (key === "Enter" && !event.shiftKey) || (key === " " && !isTyping);
    const isSecondPress =
      lastKey && lastKey.target !== target && (repeat || time - lastKey.time < DOUBLE_PRESS_MS);
    if (!isPress) lastKey = undefined;
    else if (isSecondPress) swallow(event);
    else lastKey = { target, time };
  }

  function onPointerDown(event: PointerEvent): void {
    isTouch = event.pointerType === "touch";
    lastKey = undefined;
  }

  const first = { capture: true };
  root.addEventListener("click", onClick as EventListener, first);
  root.addEventListener("keydown", onKeyDown as EventListener, first);
  root.addEventListener("pointerdown", onPointerDown as EventListener, first);
  root.addEventListener("input", ({ target }) => {
    // A click on a checkbox fires this too, and isn't typing.
    hasTypedSinceClick ||= target !== firstTarget;
    lastKey = undefined;
  });
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
