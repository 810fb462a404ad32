import { focus } from "../../input/focus.js";
import { strike } from "../../input/key-events.js";
import { keystroke } from "../../input/key-names.js";
import { moveTo, Press, type Spot } from "../../input/mouse.js";
import { roleOf } from "../../read/roles.js";
import { textValueOf } from "../action.js";
import { nextTask } from "../activity.js";
import { describe } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";

const MOST_KEYS = 2_000;

/** A thumb that has been dragged this many pixels without coming nearer isn't following. */
const MOST_IDLE_PIXELS = 60;

/**
 * Brings a custom slider or spin button to a number. A page may save at every key but only at the
 * end of a drag, so a slider is dragged first. The arrow keys, as ARIA has them work, do the rest.
 */
export async function slideTo({ action, element }: Step, hands: Hands): Promise<Effect> {
  const wanted = Number.parseFloat(textValueOf(action));
  const current = (): number => numberOf(element);
  const distance = (): number => Math.abs(wanted - current());
  const before = current();
  if (Number.isNaN(wanted)) throw new Error(`${describe(element)} takes a number.`);
  if (Number.isNaN(before))
    throw new Error(`${describe(element)} doesn't say its value. Use press or drag.`);
  if (before === wanted) return { kind: "needless" };

  const spot = reach(element, { mayHitControls: true });
  hands.permit(spot.element);
  hands.begin();
  if (roleOf(element) === "slider") await dragTowards(element, spot, wanted, hands);
  focus(element);
  const dragged = current();
  const pressTowards = async (keys: string[]): Promise<boolean> => {
    const from = current();
    strike(element, keystroke(keys[wanted > from ? 0 : 1] as string), () => {});
    await nextTask();
    // Some draw only in the next frame.
    if (current() === from) await hands.settle();
    hands.signal.throwIfAborted();
    return current() !== from;
  };
  // Up and down mean the same in any writing direction, but not every slider knows them.
  for (const keys of [
    ["ArrowUp", "ArrowDown"],
    ["ArrowRight", "ArrowLeft"],
  ]) {
    for (let count = 0; count < MOST_KEYS && distance() > 0; count++) {
      const last = distance();
      if (!(await pressTowards(keys))) break;
      if (distance() > last) await pressTowards(keys);
      if (distance() >= last) break;
    }
    if (current() !== dragged) break;
  }
  await hands.settle();

  if (current() === before) throw new Error(`${describe(element)} stayed at ${before}. Try drag.`);
  return { kind: "done", remark: distance() > 0 ? `It got only to ${current()}.` : undefined };
}

function numberOf(slider: Element): number {
  return Number.parseFloat(slider.getAttribute("aria-valuenow") ?? "");
}

/** Moves the thumb a pixel at a time, and lets go where it was nearest to the number. */
async function dragTowards(
  slider: Element,
  start: Spot,
  wanted: number,
  hands: Hands,
): Promise<void> {
  moveTo(start);
  const press = new Press(start);
  await nextTask();
  const sign = Math.sign(wanted - numberOf(slider));
  const remaining = (): number => sign * (wanted - numberOf(slider));
  const across = getComputedStyle(slider).direction === "rtl" ? -sign : sign;
  const spotAt = (pixels: number): Spot =>
    slider.ariaOrientation === "vertical"
      ? { ...start, y: start.y - sign * pixels }
      : { ...start, x: start.x + across * pixels };

  let best = { pixels: 0, distance: remaining() };
  for (let pixels = 1; pixels <= best.pixels + MOST_IDLE_PIXELS && remaining() > 0; pixels++) {
    if (hands.signal.aborted) break;
    press.moveTo(spotAt(pixels));
    await nextTask();
    const distance = Math.abs(remaining());
    if (distance < best.distance) best = { pixels, distance };
  }
  press.moveTo(spotAt(best.pixels));
  await nextTask();
  press.release(spotAt(best.pixels));
  await hands.settle();
}
