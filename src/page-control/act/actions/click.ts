import { isEditable, isTextField } from "../../input/edit-text.js";
import { click } from "../../input/mouse.js";
import { textValueOf } from "../action.js";
import { controlOf } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";

export async function performClick({ action, element }: Step, hands: Hands): Promise<Effect> {
  const value = textValueOf(action);
  const spot = reach(element);
  hands.begin();
  click(spot, value === "double" || value === "right" ? value : "single");
  const reaction = await hands.settle();
  if (reaction === "done") return { kind: "done" };

  const control = controlOf(element);
  if (control.localName === "select") return { kind: "none", remark: "Use select to choose." };
  const hasCaret = (isTextField(control) || isEditable(control)) && control.matches(":focus");
  return hasCaret ? { kind: "done", remark: "It has the focus." } : { kind: reaction };
}
