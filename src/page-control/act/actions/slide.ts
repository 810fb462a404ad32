import { focus } from "../../input/focus.js";
import { strike } from "../../input/key-events.js";
import { keystroke } from "../../input/key-names.js";
import { textValueOf } from "../action.js";
import { nextTask } from "../activity.js";
import { describe } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";

const MOST_KEYS = 2_000;

/** Brings a custom slider or spin button to a number with the arrow keys, as ARIA has them work. */
export async function slideTo({ action, element }: Step, hands: Hands): Promise<Effect> {
  const wanted = Number.parseFloat(textValueOf(action));
  const current = (): number => Number.parseFloat(element.getAttribute("aria-valuenow") ?? "");
  const distance = (): number => Math.abs(wanted - current());
  const before = current();
  if (Number.isNaN(wanted)) throw new Error(`${describe(element)} takes a number.`);
  if (Number.isNaN(before))
    throw new Error(`${describe(element)} doesn't say its value. Use press or drag.`);
  if (before === wanted) return { kind: "needless" };

  reach(element, { mayHitControls: true });
  hands.begin();
  focus(element);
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
    if (current() !== before) break;
  }
  await hands.settle();

  if (current() === before) throw new Error(`${describe(element)} stayed at ${before}. Try drag.`);
  return { kind: "done", remark: distance() > 0 ? `It got only to ${current()}.` : undefined };
}
