import { FROM_PERSON, windowOf } from "../../input/events.js";
import { selfAndAncestors } from "../../read/flat-tree.js";
import { quote } from "../../read/page-text.js";
import { screenBoxOf } from "../../read/screen-box.js";
import { textValueOf } from "../action.js";
import { elementsIn } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { scrollToShow } from "../reach.js";

/** How much of what was in view one step scrolls away. */
const STEP = 0.85;

export async function performScroll({ action, element }: Step, hands: Hands): Promise<Effect> {
  const canScrollItself = !action.ref || isScroller(element, "top") || element.matches("iframe");
  const way = textValueOf(action).toLowerCase() || (canScrollItself ? "down" : "");
  if (!way) {
    const before = screenBoxOf(element);
    hands.begin();
    scrollToShow(element, "center");
    await hands.settle();
    const { x, y } = screenBoxOf(element);
    return {
      kind: x === before.x && y === before.y ? "needless" : "done",
      remark: "It is in view.",
    };
  }

  const inside = (element as HTMLIFrameElement).contentDocument?.documentElement ?? element;
  const { left = 0, top = 0 } = distanceOf(way, inside);
  hands.begin();
  if (action.ref) scrollToShow(element, "nearest");
  // A map or a virtual grid may scroll by itself, at this event.
  const wheel = { ...FROM_PERSON, deltaX: left, deltaY: top };
  const isDefault = inside.dispatchEvent(new (windowOf(inside).WheelEvent)("wheel", wheel));
  const scrolled = isDefault ? scrollFrom(inside, way) : undefined;
  const reaction = await hands.settle();
  if (scrolled) return { kind: "done", remark: positionOf(scrolled, left ? "left" : "top") };
  if (!isDefault && reaction !== "none") return { kind: reaction };
  return { kind: "none", remark: "It can't scroll further that way." };
}

type Side = "top" | "left";

function roomOf(box: Element, side: Side): number {
  return side === "top" ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
}

function isScroller(box: Element, side: Side): boolean {
  const { overflowX, overflowY } = getComputedStyle(box);
  const isAllowed =
    box === box.ownerDocument.scrollingElement ||
    /auto|scroll/.test(side === "top" ? overflowY : overflowX);
  return isAllowed && roomOf(box, side) > 1;
}

function distanceOf(way: string, box: Element): ScrollToOptions {
  const { clientWidth, clientHeight, scrollHeight } = box;
  const distances = new Map<string, ScrollToOptions>([
    ["down", { top: clientHeight * STEP }],
    ["up", { top: -clientHeight * STEP }],
    ["right", { left: clientWidth * STEP }],
    ["left", { left: -clientWidth * STEP }],
    ["bottom", { top: scrollHeight }],
    ["top", { top: -scrollHeight }],
  ]);
  const distance = distances.get(way) ?? { top: Number(way) };
  if (!Number.isNaN(distance.top)) return distance;
  throw new Error(
    `${quote(way)} is no way to scroll. Give up, down, left, right, top, bottom or a number of pixels.`,
  );
}

/** Scrolls the nearest box around an element that can be scrolled. Returns it, if it has moved. */
export function scrollFrom(element: Element, way: string): Element | undefined {
  const side = way === "left" || way === "right" ? "left" : "top";
  const box =
    [...selfAndAncestors(element)].find((at) => isScroller(at, side)) ??
    largestScrollerIn(element, side);
  if (!box) return undefined;
  const { scrollTop, scrollLeft } = box;
  box.scrollBy({ ...distanceOf(way, box), behavior: "instant" });
  if (box.scrollTop === scrollTop && box.scrollLeft === scrollLeft) return undefined;
  // The browser's own event comes with the next frame, and a tab in the background has none.
  const target = box === box.ownerDocument.scrollingElement ? box.ownerDocument : box;
  if (document.hidden) target.dispatchEvent(new Event("scroll", { bubbles: target !== box }));
  return box;
}

/** Many apps fill the window, and scroll only their main pane. */
function largestScrollerIn(element: Element, side: Side): Element | undefined {
  const area = (box: Element): number => box.clientWidth * box.clientHeight;
  return elementsIn(element)
    .filter((box) => roomOf(box, side) > 1 && isScroller(box, side))
    .sort((one, other) => area(other) - area(one))[0];
}

function positionOf(box: Element, side: Side): string {
  const offset = Math.abs(side === "top" ? box.scrollTop : box.scrollLeft);
  return `It is at ${Math.min(100, Math.round((100 * offset) / roomOf(box, side)))}% of the way.`;
}
