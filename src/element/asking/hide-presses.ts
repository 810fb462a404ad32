// A menu that the agent has opened would close at a press outside it, or on losing the focus. Then
// pressing Approve would take away the very item that was approved.
import { continuesPress } from "../page/second-presses.js";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "touchstart",
  "pointerup",
  "mouseup",
  "touchend",
  "click",
];

/** Keeps the page from learning of presses on the card that `findCard` gives, if it gives one. */
export function hidePresses(findCard: () => Element | null, signal: AbortSignal): void {
  function hide(event: Event): void {
    const [origin] = event.composedPath();
    if (!(origin instanceof Element) || !findCard()?.contains(origin)) return;
    const button = origin.closest("button");
    // A script's click stays in the open, where page control can refuse it.
    if (button && !event.isTrusted) return;
    event.stopPropagation();
    if (event.type === "mousedown") event.preventDefault();
    if (button) passOn(event, button);
  }
  // Some menus listen in the capture phase, where only the window comes before the document.
  for (const type of PRESS_EVENTS) addEventListener(type, hide, { capture: true, signal });
}

/** The chat's own listeners get a copy, which stays inside its shadow root. */
function passOn(event: Event, button: HTMLButtonElement): void {
  if (event.type !== "pointerdown" && event.type !== "click") return;
  // No listener can keep a native popover open, but a press on a button that shows it does.
  const popovers = [...document.querySelectorAll(':popover-open:not([popover="manual"])')];
  button.popoverTargetAction = "show";
  button.popoverTargetElement = event.type === "click" ? null : (popovers.at(-1) ?? null);

  const { clientX, clientY, detail, pointerType } = event as PointerEvent;
  const init = { bubbles: true, cancelable: true, clientX, clientY, detail, pointerType };
  button.dispatchEvent(new PointerEvent(event.type, init));
}

/**
 * By the second half of a double click on an answer, the card is gone and the agent is at work. The
 * chat may even have closed. So that press is dropped, whatever it lands on.
 */
export function hideSecondPress(first: PointerEvent): void {
  // A click by keyboard has no position.
  if (first.detail === 0) return;
  const listening = new AbortController();
  let isTouch = false;
  function hide(event: Event): void {
    const press = event as PointerEvent;
    if (!event.isTrusted || (event.type === "click" && press.detail === 0)) return;
    if (event.type === "pointerdown") isTouch = press.pointerType === "touch";
    const isElsewhere = event.type === "pointerdown" && !continuesPress(first, press);
    // Unlike taps, clicks are counted by every browser.
    const isSingleClick = event.type === "mousedown" && !isTouch && press.detail === 1;
    if (isElsewhere || isSingleClick) {
      listening.abort();
      return;
    }
    event.stopImmediatePropagation();
    if (event.type === "mousedown" || event.type === "click") event.preventDefault();
  }
  for (const type of [...PRESS_EVENTS, "dblclick"])
    addEventListener(type, hide, { capture: true, signal: listening.signal });
}
