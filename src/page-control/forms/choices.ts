import { nameOf } from "../read/names.js";
import { isOffLimits } from "../read/off-limits.js";
import { asOneReading } from "../read/per-reading.js";
import type { Field } from "./fields.js";

/** An option, a radio button, or one of a group of checkboxes. */
export interface Choice {
  value: string;
  label: string;
  isChosen: boolean;
  element: HTMLOptionElement | HTMLInputElement;
}

export function takesSeveral(field: Field): boolean {
  const { multiple } = field.controls[0] as HTMLInputElement;
  return field.kind === "checkboxes" || (["select", "file"].includes(field.kind) && multiple);
}

/** What a person could choose. Undefined for a field that isn't a choice. */
export function choicesOf(field: Field): Choice[] | undefined {
  if (field.kind === "radios" || field.kind === "checkboxes") {
    return asOneReading(() =>
      field.controls.map((element) => {
        const { value, checked } = element;
        return { value, label: nameOf(element), isChosen: checked, element };
      }),
    );
  }
  if (field.kind !== "select") return undefined;
  const [select] = field.controls;
  const isPlaceholder = ({ value }: HTMLOptionElement): boolean => select.required && !value;
  return [...select.options]
    .filter((option) => !option.matches(":disabled, [hidden]") && !isPlaceholder(option))
    .filter((option) => !isOffLimits(option))
    .map((element) => {
      const { value, label, selected } = element;
      return { value, label: label.trim(), isChosen: selected, element };
    });
}
