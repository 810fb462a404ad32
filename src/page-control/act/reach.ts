// Finds where a person's pointer would have to be to hit an element.

import { windowOf } from "../input/events.js";
import type { Spot } from "../input/mouse.js";
import { isTag, isWithin, selfAndAncestors } from "../read/flat-tree.js";
import { isHidden } from "../read/hidden.js";
import { nameOf } from "../read/names.js";
import { agentRuleOf, isOffLimits, isOurs } from "../read/off-limits.js";
import { roleOf } from "../read/roles.js";
import { frameOrigin } from "../read/screen-box.js";
import { isDisabled } from "../read/states.js";
import { closest, controlOf, describe, isControl } from "./elements.js";

/** Where in a box to try, as parts of its width and height. The centre comes first. */
const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];

/** Throws an error for the model if a person couldn't use the element, wherever it is scrolled to. */
export function checkUsable(element: Element, { mayBeDisabled = false } = {}): void {
  if (isHidden(element) && openLabelsOf(element).every(isHidden))
    throw new Error(`${describe(element)} is hidden or inert now.`);
  if (!mayBeDisabled && (isDisabled(controlOf(element)) || closest(element, "button:disabled")))
    throw new Error(`${describe(element)} is disabled.`);
}

/** An element's `<label>`s that aren't off limits. */
function openLabelsOf(element: Element): Element[] {
  return [...((element as HTMLInputElement).labels ?? [])].filter((label) => !isOffLimits(label));
}

/** What is on top at a point of a document. Our own chat doesn't count, since it steps aside. */
export function topAt(page: Document, x: number, y: number): Element | undefined {
  let top = page.elementsFromPoint(x, y).find((element) => !isOurs(element));
  while (top?.shadowRoot) {
    const { shadowRoot } = top;
    const inner = shadowRoot.elementsFromPoint(x, y).find((at) => at.getRootNode() === shadowRoot);
    if (!inner) break;
    top = inner;
  }
  return top;
}

/** What is on top at a point, which may be something in an outer document that covers its frame. */
function hitAt(page: Document, x: number, y: number): Element | undefined {
  const frame = page !== document && page.defaultView?.frameElement;
  if (frame) {
    const origin = frameOrigin(frame);
    const outer = hitAt(frame.ownerDocument, origin.x + x, origin.y + y);
    if (outer !== frame) return outer;
  }
  return topAt(page, x, y);
}

function* spotsIn(element: Element): Generator<Spot> {
  const page = element.ownerDocument;
  const { innerWidth, innerHeight } = windowOf(element);
  const boxes = [...element.getClientRects(), ...[...element.children].slice(0, 1).map(boxOf)];
  for (const box of boxes) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (left > right || top > bottom) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        const [x, y] = [left + (right - left) * across, top + (bottom - top) * down];
        const hit = hitAt(page, x, y);
        if (hit) yield { element: hit, x, y };
      }
    }
  }
}

function boxOf(element: Element): DOMRect {
  return element.getBoundingClientRect();
}

export interface ReachOptions {
  /** A control inside the element may be hit, as when something is dropped on a list. */
  mayHitControls?: boolean;
}

/** A spot that hits the element, or else what is in the way. Neither, if it is out of view. */
function look(element: Element, options: ReachOptions): { spot?: Spot; obstacle?: Element } {
  const own = [element, ...openLabelsOf(element)];
  let obstacle: Element | undefined;
  for (const part of own) {
    for (const spot of spotsIn(part)) {
      const path = [...selfAndAncestors(spot.element)];
      const depth = path.findIndex((at) => own.includes(at));
      if (depth < 0 && isWithin(element, spot.element) && isSeeThrough(element)) return { spot };
      const inner = path
        .slice(0, Math.max(0, depth))
        .findLast((at) => isInTheWay(at, element, options));
      if (depth >= 0 && !inner) return { spot };
      obstacle ??= inner ?? spot.element;
    }
  }
  return { obstacle };
}

/** Whether a pointer that is aimed at the element is meant to hit what is around it. */
function isSeeThrough(element: Element): boolean {
  const { pointerEvents, clip, clipPath } = getComputedStyle(element);
  // A kit's slider draws its own thumb, around an input that is clipped to nothing.
  if (element.matches("input[type=range]")) return clip !== "auto" || clipPath !== "none";
  // Text in a button is often left out of hit tests. A control that is left out is switched off.
  return pointerEvents === "none" && !isControl(element);
}

/** Tabs and menu items often hold their whole caption in a link, which a click on them is meant for. */
function isCaptionLink(part: Element, element: Element): boolean {
  if (!isTag(part, "a") || (part.href !== "" && part.origin !== location.origin)) return false;
  return (
    /^(?:tab|menuitem|option|treeitem)$/.test(roleOf(element)) && nameOf(part) === nameOf(element)
  );
}

/** Whether a click on this part of an element would do something else than was asked and approved. */
function isInTheWay(part: Element, element: Element, { mayHitControls }: ReachOptions): boolean {
  const isGuarded = agentRuleOf(part) === "confirm" && agentRuleOf(element) !== "confirm";
  if (isGuarded || isOffLimits(part)) return true;
  if (mayHitControls || part === controlOf(element) || isCaptionLink(part, element)) return false;
  // A component's own button or input, in its shadow root or under its role, is the component.
  const isOwnPart = part.getRootNode() !== element.getRootNode() || part.matches("input");
  return isControl(part) && !(isOwnPart && isControl(element) && !part.matches("a"));
}

export function scrollToShow(element: Element, block: ScrollLogicalPosition): void {
  const shown = isHidden(element) ? (openLabelsOf(element)[0] ?? element) : element;
  shown.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
}

/** Scrolls only if the element can't be seen where it is. */
export function bringIntoView(element: Element): void {
  if (!element.matches("html, body") && !look(element, { mayHitControls: true }).spot)
    scrollToShow(element, "center");
}

/** Scrolls to the element if need be. Throws an error for the model if nothing can hit it. */
export function reach(element: Element, options: ReachOptions = {}): Spot {
  let sight = look(element, options);
  // A sticky header or footer covers only some positions.
  for (const block of ["center", "end", "start"] as const) {
    if (sight.spot) break;
    scrollToShow(element, block);
    sight = look(element, options);
  }
  if (sight.spot) return sight.spot;
  throw unreachable(element, sight.obstacle);
}

/** As `reach`, without scrolling. It throws only if scrolling couldn't help. */
export function checkUncovered(element: Element): void {
  const { spot, obstacle } = look(element, { mayHitControls: true });
  if (spot || !obstacle || obstacle.matches("html") || isWithin(element, obstacle)) return;
  const fillsScreen = obstacle.getBoundingClientRect().height >= innerHeight;
  const isPinned = [...selfAndAncestors(obstacle)].some((at) =>
    /fixed|sticky/.test(getComputedStyle(at).position),
  );
  const isClipped = obstacle.ownerDocument !== element.ownerDocument || isInScroller(element);
  if ((isPinned && fillsScreen) || (!isPinned && !isClipped)) throw unreachable(element, obstacle);
}

function isInScroller(element: Element): boolean {
  return [...selfAndAncestors(element)].some(
    (at) =>
      !at.matches("html, body") && getComputedStyle(at).overflow !== "visible" && at !== element,
  );
}

function unreachable(element: Element, obstacle: Element | undefined): Error {
  const name = describe(element);
  if (obstacle && obstacle !== element && isWithin(obstacle, element))
    return new Error(`All of ${name} is taken up by ${describe(obstacle)}. Act on that instead.`);
  if (!obstacle || isWithin(element, obstacle))
    return new Error(`${name} is out of reach: it is off the screen, or takes no pointer input.`);
  const cover = closest(obstacle, "dialog, [role=dialog], [role=alertdialog]") ?? obstacle;
  return new Error(`${name} is covered by ${describe(cover)}. Deal with that first.`);
}
