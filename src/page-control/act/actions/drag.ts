import { pause } from "../../../base/waiting.js";
import { moveTo, Press, type Spot } from "../../input/mouse.js";
import { NativeDrag } from "../../input/native-drag.js";
import { isWithin } from "../../read/flat-tree.js";
import { isOurs } from "../../read/off-limits.js";
import { textValueOf } from "../action.js";
import { nextTask } from "../activity.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { checkUsable, reach, topAt } from "../reach.js";

/** Libraries wait for the pointer to travel a little, and look where it is only once in a frame. */
const MOVES = 10;
const MOVE_MS = 16;

/** A sortable list swaps two items only once the pointer is past the other's middle. */
const OVERSHOOT = 3;

export async function performDrag({ action, element, to }: Step, hands: Hands): Promise<Effect> {
  const offset = to ? { x: 0, y: 0 } : offsetOf(textValueOf(action));
  if (to) {
    checkUsable(to);
    // Scrolling to the place first leaves both in view, if they fit on the screen together.
    reach(to, { mayHitControls: true });
  }
  const start = reach(element);
  const page = element.ownerDocument;

  hands.begin();
  moveTo(start);
  const press = new Press(start);
  const native = press.isDefault ? NativeDrag.start(start) : undefined;
  if (native) press.cancel(start);
  const drag = native ?? press;
  let spot = start;
  try {
    const end = to
      ? pastMiddle(start, reach(to, { mayHitControls: true }), to)
      : { ...start, x: start.x + offset.x, y: start.y + offset.y };
    // The last place comes twice, for a list that reacts to it by shifting its items.
    for (let move = 1; move <= MOVES + 1; move++) {
      await (document.hidden ? nextTask() : pause(MOVE_MS));
      hands.begin();
      const part = Math.min(1, move / MOVES);
      const [x, y] = [start.x + (end.x - start.x) * part, start.y + (end.y - start.y) * part];
      const under = topAt(part === 1 ? end.element.ownerDocument : page, x, y);
      spot = { element: under ?? spot.element, x, y };
      drag.moveTo(spot);
    }
    // What follows the pointer may be drawn anywhere, even outside the root.
    for (const under of spot.element.ownerDocument.elementsFromPoint(spot.x, spot.y)) {
      if (isWithin(under, hands.root) && !isOurs(under)) hands.permit(under);
    }
  } catch (error) {
    drag.moveTo(start);
    if (native) native.cancel(start);
    else press.release(start);
    throw error;
  }
  drag.release(spot);
  const reaction = await hands.settle();
  if (native && !native.isAccepted) return { kind: "none", remark: "That place took no drop." };
  return { kind: reaction };
}

function offsetOf(text: string): { x: number; y: number } {
  const [, x, y] = /^\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*$/.exec(text) ?? [];
  if (x && y) return { x: Number(x), y: Number(y) };
  throw new Error(
    'drag needs a ref in "to", or a distance in pixels as its value, such as "40,0".',
  );
}

function pastMiddle(start: Spot, end: Spot, place: Element): Spot {
  const { width, height } = place.getBoundingClientRect();
  const beyond = (from: number, middle: number, size: number): number =>
    middle + Math.sign(Math.round(middle - from)) * Math.min(OVERSHOOT, size / 8);
  return { ...end, x: beyond(start.x, end.x, width), y: beyond(start.y, end.y, height) };
}
