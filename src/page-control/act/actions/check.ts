import { click } from "../../input/mouse.js";
import { isTag } from "../../read/flat-tree.js";
import { roleOf } from "../../read/roles.js";
import { controlOf, describe } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";

/** "true", "false" or "mixed". It is null for something that doesn't say. */
function stateOf(control: Element): string | null {
  if (isTag(control, "input") && /^(?:checkbox|radio)$/.test(control.type))
    return control.indeterminate ? "mixed" : String(control.checked);
  const states = ["checked", "pressed", "selected"].map((name) =>
    control.getAttribute(`aria-${name}`),
  );
  return states.find((state) => state !== null) ?? null;
}

/** For `uncheck` too. */
export async function performCheck({ action, element }: Step, hands: Hands): Promise<Effect> {
  const control = controlOf(element);
  const wanted = String(action.action === "check");
  const before = stateOf(control);
  if (before === null)
    throw new Error(`${describe(element)} doesn't say whether it is checked. Use click.`);
  if (before === wanted) return { kind: "needless" };
  if (wanted === "false" && roleOf(control) === "radio")
    throw new Error("A radio button can't be unchecked. Check another of its group.");

  // From "mixed", one click may lead to either state.
  for (let clicks = before === "mixed" ? 2 : 1; clicks > 0; clicks--) {
    const spot = reach(element);
    hands.begin();
    click(spot);
    const reaction = await hands.settle();
    if (!control.isConnected) return { kind: reaction };
    if (stateOf(control) === wanted) return { kind: "done" };
  }
  throw new Error(`${describe(element)} was clicked, but the page didn't let it change.`);
}
