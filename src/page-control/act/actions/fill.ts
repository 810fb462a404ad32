import { isEditable, isTextField } from "../../input/edit-text.js";
import { focus } from "../../input/focus.js";
import { click } from "../../input/mouse.js";
import { setValue, type TextField } from "../../input/set-control.js";
import { typeText } from "../../input/type-text.js";
import { isTag } from "../../read/flat-tree.js";
import { cleanText, cutText, quote } from "../../read/page-text.js";
import { roleOf } from "../../read/roles.js";
import { holdsSecret } from "../../read/secrets.js";
import { textValueOf } from "../action.js";
import { controlOf, describe } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";
import { performSelect } from "./select.js";
import { slideTo } from "./slide.js";

/** The inputs that take a whole value from a picker, with the form that it has. */
const PICKED: Record<string, string> = {
  date: "2030-12-31",
  time: "23:59",
  "datetime-local": "2030-12-31T23:59",
  month: "2030-12",
  week: "2030-W52",
  color: "#ff8800",
  range: "50",
};

export async function performFill(step: Step, hands: Hands): Promise<Effect> {
  const field = controlOf(step.element);
  const text = textValueOf(step.action);
  const isPicked = isTag(field, "input") && field.type in PICKED;
  if (field.matches("[readonly], [aria-readonly=true]"))
    throw new Error(`${describe(field)} is read-only. A click may open a picker for it.`);
  if (!isPicked && !isTextField(field) && !isEditable(field)) return fillWidget(step, hands);
  if (isTag(field, "input")) checkFormat(field, text);

  for (const part of field.querySelectorAll("[data-agent]")) hands.permit(part);

  const spot = reach(field, { mayHitControls: true });
  const before = contentOf(field);
  hands.begin();
  // A click on a picker would open it, and one in an editor might hit a link.
  if (isTextField(field)) click(spot);
  const hasFocus = focus(field);
  if (isPicked) setValue(field, text);
  else if (hasFocus || isTextField(field)) await typeText(field, text);
  await hands.settle();

  const after = contentOf(field);
  // An editor turns line breaks into paragraphs.
  const isSame = after.replace(/\s/g, "") === text.replace(/\s/g, "");
  if (isSame || !field.isConnected) return { kind: "done" };
  const isPrivate = isEditable(field) || holdsSecret(field as TextField);
  const holds = isPrivate ? "something else" : quote(cutText(cleanText(after), 200));
  if (after !== before) return { kind: "done", remark: `The page has made it ${holds}.` };
  throw new Error(`${describe(field)} didn't take the text, and still holds ${holds}.`);
}

function contentOf(field: Element): string {
  return isEditable(field) ? (field.textContent ?? "") : (field as TextField).value;
}

/** A browser silently drops a value that doesn't fit the input's type, so it is tried on a copy. */
function checkFormat(input: HTMLInputElement, text: string): void {
  const example = input.type === "number" ? "1234.5" : PICKED[input.type];
  if (!example || (text === "" && !/range|color/.test(input.type))) return;
  const copy = document.createElement("input");
  copy.type = input.type === "range" ? "number" : input.type;
  copy.value = text;
  const fits = input.type === "color" ? /^#[\da-f]{6}$/i.test(text) : copy.value !== "";
  if (!fits) throw new Error(`${describe(input)} takes a value of the form ${example}.`);
}

function fillWidget(step: Step, hands: Hands): Promise<Effect> {
  const field = controlOf(step.element);
  const role = roleOf(field);
  if (role === "slider" || role === "spinbutton") return slideTo(step, hands);
  if (role === "combobox" || role === "listbox") return performSelect(step, hands);
  const advice = field.matches("[type=file]") ? " Only the user can choose a file." : "";
  throw new Error(`${describe(field)} takes no text.${advice}`);
}
