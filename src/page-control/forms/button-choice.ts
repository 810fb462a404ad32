// A form with several submit buttons has one more argument, so that the model knows which it means.
// The first may well be "Delete" or "Back".
import type { JsonSchema } from "../../protocol/catalog.js";
import { nameOf } from "../read/names.js";
import { isOffLimits } from "../read/off-limits.js";
import { type Field, isFoldedAway } from "./fields.js";
import { elementsOf, type SubmitButton, submitButtonOf } from "./form-parts.js";

export interface ButtonChoice {
  /** The argument's name. */
  key: string;
  /** The label of the form's first button, the only one that `toolautosubmit` lets the agent press. */
  first: string;
  /** The other buttons, by their labels. */
  others: Map<string, SubmitButton>;
}

/** Undefined if there is nothing to choose. */
export function buttonChoiceOf(form: HTMLFormElement, fields: Field[]): ButtonChoice | undefined {
  const firstButton = submitButtonOf(form);
  if (!firstButton) return undefined;
  const first = nameOf(firstButton) || "Submit";
  const others = new Map<string, SubmitButton>();
  for (const button of elementsOf(form) as SubmitButton[]) {
    if (button.type !== "submit" || isOffLimits(button) || isFoldedAway(button, form)) continue;
    const label = nameOf(button);
    if (label && label !== first && !others.has(label)) others.set(label, button);
  }
  if (others.size === 0) return undefined;
  let key = "button";
  while (fields.some((field) => field.key === key)) key += "_";
  return { key, first, others };
}

export function withButtonChoice(
  schema: JsonSchema,
  { key, first, others }: ButtonChoice,
  submits: boolean,
): JsonSchema {
  const description = submits
    ? "The button to submit with. You press only the first of these. Any other is left to the user"
    : "The button that the user is to press";
  const button: JsonSchema = { type: "string", enum: [first, ...others.keys()], description };
  return {
    ...schema,
    properties: { ...schema.properties, [key]: button },
    required: [...(schema.required ?? []), key],
  };
}
