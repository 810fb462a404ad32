import type { Json, JsonObject } from "../../base/json.js";
import { pause } from "../../base/waiting.js";
import type { HandlerContext } from "../../functions/agent-function.js";
import { nameOf } from "../read/names.js";
import { type FieldValue, holds, readField, writeField } from "./field-values.js";
import { type Control, type Field, fieldsOf } from "./fields.js";
import { attribute, elementsOf, submitButtonOf } from "./form-parts.js";
import { notSubmitted } from "./not-submitted.js";

/** By the fields' keys, in the form's order. */
export type FormValues = Map<string, FieldValue>;

/** Fetches the attachments first, so that a missing one leaves the form untouched. */
export async function toFormValues(
  form: HTMLFormElement,
  params: JsonObject,
  context: HandlerContext,
): Promise<FormValues> {
  const values: FormValues = new Map();
  for (const { key, kind } of fieldsOf(form)) {
    if (!Object.hasOwn(params, key)) continue;
    const value = params[key] as Json;
    const fetchFiles = (): Promise<File[]> =>
      Promise.all([value].flat().map((id) => context.getAttachment(String(id)))).catch((error) => {
        throw notSubmitted(`${key}: ${error.message}`);
      });
    values.set(key, kind === "file" ? await fetchFiles() : value);
  }
  const gone = Object.keys(params).find((key) => !values.has(key));
  if (gone !== undefined) throw notSubmitted(`It no longer has the field ${gone}.`);
  return values;
}

/** Sets one field, and lets the page draw what follows from it. That may replace the controls. */
export async function fillField(
  form: HTMLFormElement,
  key: string,
  value: FieldValue,
): Promise<void> {
  const field = fieldsOf(form).find((candidate) => candidate.key === key);
  const problem = field ? writeField(field, value) : "The other values took this field away.";
  if (problem) throw notSubmitted(`${key}: ${problem}`);
  // A hidden tab's timers take a second each. React and Vue draw in a microtask.
  await (document.hidden ? undefined : pause(0));
}

export interface FormCheck {
  /** What is wrong with the values that the agent gave. */
  wrong: string[];
  /** What is wrong with the other fields that it could set. */
  missing: string[];
  /** The labels of the fields that only the person can put right, such as a password. */
  forUser: string[];
}

export function checkForm(form: HTMLFormElement, values: FormValues): FormCheck {
  const fields = fieldsOf(form);
  const isValidated =
    attribute(form, "novalidate") === null && !submitButtonOf(form)?.formNoValidate;
  const invalid = elementsOf(form).filter(
    (element) => isValidated && element.matches(":invalid:not(fieldset)"),
  );

  function problemsOf(field: Field): string[] {
    const value = values.get(field.key);
    if (value !== undefined && !holds(field, value)) {
      const now = JSON.stringify(readField(field) ?? "");
      return [`${field.key}: The page didn't keep the value, and the field holds ${now}.`];
    }
    const control = field.controls.find((candidate) => invalid.includes(candidate));
    return control ? [`${field.key}: ${control.validationMessage}`] : [];
  }

  const settable = new Set<Element>(fields.flatMap(({ controls }): Control[] => controls));
  const nameForUser = (element: Element): string => nameOf(element) || "a field that you can't see";
  return {
    wrong: fields.filter(({ key }) => values.has(key)).flatMap(problemsOf),
    missing: fields.filter(({ key }) => !values.has(key)).flatMap(problemsOf),
    forUser: [...new Set(invalid.filter((element) => !settable.has(element)).map(nameForUser))],
  };
}
