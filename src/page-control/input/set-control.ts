// Sets native controls so that the page notices, also where React or Vue controls them.
import { fireChange, fireInput, windowOf } from "./events.js";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** React watches the element's own `value`, and ignores an event after a write that it has seen. */
export function writeValue(field: TextField, value: string): void {
  const { HTMLInputElement, HTMLTextAreaElement } = windowOf(field);
  const { prototype } = field.localName === "input" ? HTMLInputElement : HTMLTextAreaElement;
  Reflect.set(prototype, "value", value, field);
}

/** Gives a field its whole value at once, as a picker or autofill does. The focus stays where it is. */
export function setValue(field: TextField, value: string): void {
  writeValue(field, value);
  fireInput(field, "insertReplacementText");
  fireChange(field);
}

/** Frameworks learn of a checkbox or a radio button from its click. */
export function setChecked(box: HTMLInputElement, isChecked: boolean): void {
  if (box.checked !== isChecked) box.click();
}

export function setSelected(select: HTMLSelectElement, chosen: readonly HTMLOptionElement[]): void {
  for (const option of select.options) option.selected = chosen.includes(option);
  fireInput(select);
  fireChange(select);
}
