import type { Json } from "../base/json.js";
import { foldNull, propertiesOf, rulesOf, typesOf, valuesOf } from "../catalog/schema-facts.js";
import type { JsonSchema, SchemaType, Subschema } from "../protocol/catalog.js";

/** One parameter of a function, as a form shows it. */
export interface Field {
  name: string;
  required: boolean;
  /**
   * A `text` field holds its value as it is. So does a `mixed` one, for a parameter such as "string
   * or number", unless it reads as JSON of an allowed type. The others hold JSON.
   */
  input: "text" | "mixed" | "number" | "choice" | "json";
  choices: readonly Json[];
  types: readonly SchemaType[];
  hint: string;
  /** What has been entered. Empty leaves the parameter out, unless it is required text. */
  text: string;
}

/** A field for each parameter, and for each of `values` that no parameter declares. */
export function formFields(parameters: JsonSchema, values: Record<string, Json>): Field[] {
  const properties = propertiesOf(parameters);
  for (const name of Object.keys(values)) if (!properties.has(name)) properties.set(name, true);
  return Array.from(properties, ([name, property]) => {
    const field = emptyField(name, property, parameters.required?.includes(name) ?? false);
    return Object.hasOwn(values, name) ? filled(field, values[name] as Json) : field;
  });
}

function emptyField(name: string, property: Subschema, required: boolean): Field {
  const schema = typeof property === "object" ? foldNull(property) : {};
  const types = allowedTypes(schema);
  const choices = choicesOf(schema, types);
  const rules = rulesOf(schema, String).join(", ");
  const hint = [schema.description, rules].filter(Boolean).join(" · ");
  const input = choices.length > 0 ? "choice" : inputFor(types);
  return { name, required, input, choices, types, hint, text: "" };
}

function allowedTypes(schema: JsonSchema): SchemaType[] {
  const own = typesOf(schema);
  if (own.length > 0) return own;
  const branches = schema.anyOf ?? schema.oneOf ?? [];
  return [...new Set(branches.flatMap((each) => (typeof each === "object" ? typesOf(each) : [])))];
}

function choicesOf(schema: JsonSchema, types: SchemaType[]): readonly Json[] {
  const isBoolean = types.filter((type) => type !== "null").join() === "boolean";
  const listed = valuesOf(schema) ?? (isBoolean ? [true, false] : []);
  const lacksNull = listed.length > 0 && types.includes("null") && !listed.includes(null);
  return lacksNull ? [...listed, null] : listed;
}

function inputFor(types: SchemaType[]): Field["input"] {
  const besidesNull = types.filter((type) => type !== "null");
  if (besidesNull.includes("string")) return besidesNull.length === 1 ? "text" : "mixed";
  const isNumber = (type: SchemaType): boolean => type === "number" || type === "integer";
  return besidesNull.length > 0 && besidesNull.every(isNumber) ? "number" : "json";
}

/** The form sends only what it shows, so a value that the usual control can't show gets a JSON one. */
function filled(field: Field, value: Json): Field {
  const json = JSON.stringify(value);
  const isTextual = field.input === "text" || field.input === "mixed";
  const text = isTextual && typeof value === "string" ? value : json;
  const fits =
    field.input === "choice"
      ? field.choices.some((choice) => JSON.stringify(choice) === json)
      : !/[\r\n]/.test(text) &&
        (!isTextual || JSON.stringify(fieldValue({ ...field, text })) === json);
  if (fits && field.input !== "json") return { ...field, text };
  return { ...field, input: "json", text: JSON.stringify(value, undefined, 2) };
}

/** Throws only for JSON that can't be read. Whether the values are valid is for the pipeline to say. */
export function formValues(fields: readonly Field[]): Record<string, Json> {
  const entries = fields.map((field) => [field.name, fieldValue(field)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function fieldValue({ name, input, required, types, text }: Field): Json | undefined {
  if (input !== "text" && input !== "mixed") return text.trim() ? parseJson(text, name) : undefined;
  if (text === "") return required ? "" : undefined;
  return input === "text" ? text : mixedValue(text, types);
}

/** `42` is a number where one is allowed, and `abc` a string. Quotes make a string of `"42"`. */
function mixedValue(text: string, types: readonly SchemaType[]): Json {
  let value: Json;
  try {
    value = parseJson(text, "the field");
  } catch {
    return text;
  }
  const isAllowed =
    types.includes(typeOf(value)) || (types.includes("integer") && Number.isInteger(value));
  return isAllowed ? value : text;
}

function typeOf(value: Json): SchemaType {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (typeof value as SchemaType);
}

export function parseJson(text: string, what: string): Json {
  try {
    return JSON.parse(text, refuseRounded);
  } catch (cause) {
    throw new Error(`Invalid JSON in ${what}: ${(cause as Error).message}`, { cause });
  }
}

function refuseRounded(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new Error("A number this large would be rounded. Send it as a string.");
  return value;
}
