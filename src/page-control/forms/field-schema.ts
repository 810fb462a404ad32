// A form's controls as a JSON Schema. The browser checks the form again before it is submitted, so
// a constraint that JSON Schema can't say exactly is only described.
import type { JsonSchema } from "../../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../../protocol/limits.js";
import { type Choice, choicesOf, takesSeveral } from "./choices.js";
import { describeField } from "./describe-field.js";
import type { Control, Field } from "./fields.js";

/** A longer list, such as all the world's airports, would be paid for in every request. */
const MOST_CHOICES = 100;

const TIME = "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,3})?)?";

/** By an input's type. JSON Schema's formats for times have a zone, which a control refuses. */
const TEXT_TYPES: Record<string, JsonSchema> = {
  email: { format: "email" },
  url: { format: "uri" },
  date: { format: "date", description: "As YYYY-MM-DD" },
  time: { pattern: `^${TIME}$`, description: "As HH:MM" },
  "datetime-local": {
    pattern: `^\\d{4}-\\d\\d-\\d\\dT${TIME}$`,
    description: "As YYYY-MM-DDTHH:MM",
  },
  month: { pattern: "^\\d{4}-\\d\\d$", description: "As YYYY-MM" },
  week: { pattern: "^\\d{4}-W\\d\\d$", description: "As YYYY-Www" },
  color: { pattern: "^#[0-9a-fA-F]{6}$", description: "As #rrggbb" },
};

export function formSchema(fields: Field[]): JsonSchema {
  const required = fields.filter((field) => isRequired(field) && !hasDefault(field));
  return {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.key, fieldSchema(field)])),
    required: required.map(({ key }) => key),
    additionalProperties: false,
  };
}

function isRequired({ controls }: Field): boolean {
  return controls.some((control) => control.required || control.ariaRequired === "true");
}

/** By the markup and not by what is typed, so that the schema stays the same while a person types. */
function hasDefault(field: Field): boolean {
  if (field.kind === "text" || field.kind === "number")
    return field.controls[0].defaultValue !== "";
  if (field.kind === "select")
    return [...field.controls[0].options].some((option) => option.defaultSelected && option.value);
  return field.controls.some((control) => (control as HTMLInputElement).defaultChecked);
}

function fieldSchema(field: Field): JsonSchema {
  const { description: hint, ...schema } = valueSchema(field);
  const refusesEmpty =
    schema.format || schema.pattern || schema.minLength || field.kind === "number";
  const mayBeEmptied = refusesEmpty && hasDefault(field) && !isRequired(field);
  const about = describeField(field);
  const addsToKey = about.toLowerCase() !== field.key.toLowerCase();
  const sentences = [addsToKey && about, hint, mayBeEmptied && "null empties it"].filter(Boolean);
  return {
    ...schema,
    ...(mayBeEmptied && { nullable: true }),
    ...(sentences.length > 0 && { description: sentences.join(". ") }),
  };
}

function valueSchema(field: Field): JsonSchema {
  if (field.kind === "text") return textSchema(field.controls[0]);
  if (field.kind === "number") return numberSchema(field.controls[0]);
  if (field.kind === "checkbox") return { type: "boolean" };
  // The field's description comes first, and then ". ".
  const room = DECLARATION_LIMITS.schemaText - describeField(field).length - 2;
  const choices = choicesOf(field);
  const one = choices ? choiceSchema(choices, room) : fileSchema(field.controls[0]);
  if (!takesSeveral(field)) return one;
  const { description, ...items } = one;
  return { type: "array", items, uniqueItems: true, description };
}

function textSchema(control: HTMLInputElement | HTMLTextAreaElement): JsonSchema {
  const { minLength, maxLength, min, max, multiple } = control as HTMLInputElement;
  // By the attribute, since Firefox makes a month or a week a plain text field.
  const ofType = TEXT_TYPES[control.getAttribute("type")?.toLowerCase() ?? ""];
  const base = multiple ? { description: "Separated by commas" } : ofType;
  const pattern = wholePattern(control);
  const hints = [base?.description, min && `from ${min}`, max && `up to ${max}`];
  return {
    type: "string",
    ...base,
    ...(pattern && !multiple && { pattern }),
    ...(minLength > 0 && { minLength }),
    ...(maxLength >= 0 && { maxLength }),
    description: hints.filter(Boolean).join(", "),
  };
}

/** HTML matches the whole value, with the `v` flag. What only that flag can say is left to it. */
function wholePattern(control: Control): string | undefined {
  const pattern = control.getAttribute("pattern");
  if (!pattern || /--|&&/.test(pattern)) return undefined;
  try {
    return new RegExp(`^(?:${pattern})$`, "u").source;
  } catch {
    return undefined;
  }
}

function numberSchema(input: HTMLInputElement): JsonSchema {
  const read = (text: string): number | undefined =>
    text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined;
  const isRange = input.type === "range";
  const minimum = read(input.min) ?? (isRange ? 0 : undefined);
  const maximum = read(input.max) ?? (isRange ? 100 : undefined);
  const bounds = { minimum, maximum };
  if (input.step.toLowerCase() === "any") return { type: "number", ...bounds };

  // Steps are counted from the minimum, or else from the value in the markup.
  const givenStep = read(input.step) ?? 1;
  const step = givenStep > 0 ? givenStep : 1;
  const start = minimum ?? read(input.defaultValue) ?? 0;
  if (!Number.isInteger(step) || start % step !== 0)
    return { type: "number", ...bounds, description: `In steps of ${step} from ${start}` };
  return { type: "integer", ...bounds, ...(step > 1 && { multipleOf: step }) };
}

function fileSchema(control: Control): JsonSchema {
  const accept = control.getAttribute("accept");
  return { type: "string", description: `An attachment's id${accept ? ` (${accept})` : ""}` };
}

/** Labels go in the description if they fit its `room`, since that takes the fewest tokens. */
function choiceSchema(choices: Choice[], room: number): JsonSchema {
  if (choices.length === 0) return { type: "string", description: "It has nothing to choose yet" };
  if (choices.length > MOST_CHOICES) {
    const samples = choices.slice(1, 4).map(({ label }) => JSON.stringify(label));
    const description = `The label of one of ${choices.length} choices, such as ${samples.join(", ")}`;
    return { type: "string", description };
  }
  const labels = new Map(choices.map(({ value, label }) => [value, label]));
  const schema: JsonSchema = { type: "string", enum: [...labels.keys()] };
  const description = [...labels]
    .filter(([value, label]) => label && label.toLowerCase() !== value.toLowerCase())
    .map(([value, label]) => `${JSON.stringify(value)} is ${label}`)
    .join("; ");
  if (description.length <= room) return { ...schema, description };
  return { ...schema, anyOf: Array.from(labels, ([value, title]) => ({ const: value, title })) };
}
