import type { Json } from "../base/json.js";
import { foldNull, propertiesOf, rulesOf, typesOf, valuesOf } from "../catalog/schema-facts.js";
import type { JsonSchema } from "../protocol/catalog.js";

/** One parameter of a function, as a form shows it. */
export interface Field {
  name: string;
  required: boolean;
  /** A `text` field holds its value as it is. The others hold JSON. */
  input: "text" | "number" | "choice" | "json";
  choices: readonly Json[];
  type: string;
  hint: string;
  /** What has been entered. Empty leaves the parameter out, unless it is required text. */
  text: string;
}

export function formFields(parameters: JsonSchema, values: Record<string, Json>): Field[] {
  return Array.from(propertiesOf(parameters), ([name, property]) => {
    const schema = typeof property === "object" ? foldNull(property) : {};
    const types = typesOf(schema);
    const type = types.filter((each) => each !== "null").join();
    const listed = valuesOf(schema) ?? (type === "boolean" ? [true, false] : []);
    const addsNull = listed.length > 0 && types.includes("null") && !listed.includes(null);
    const choices = addsNull ? [...listed, null] : listed;
    const isNumber = type === "number" || type === "integer";
    const plain = type === "string" ? "text" : isNumber ? "number" : "json";
    const input = choices.length > 0 ? "choice" : plain;
    return {
      name,
      required: parameters.required?.includes(name) ?? false,
      input,
      choices,
      type: types.join(" or ") || "JSON",
      hint: [schema.description, rulesOf(schema, String).join(", ")].filter(Boolean).join(" · "),
      text: toText(Object.hasOwn(values, name) ? values[name] : undefined, input),
    };
  });
}

function toText(value: Json | undefined, input: Field["input"]): string {
  if (value === undefined) return "";
  if (input === "text") return String(value ?? "");
  return JSON.stringify(value, undefined, input === "json" ? 2 : 0);
}

/** Throws only for broken JSON. Whether the values are valid is for the pipeline to say. */
export function formValues(fields: readonly Field[]): Record<string, Json> {
  return Object.fromEntries(
    fields.flatMap(({ name, input, required, text }) => {
      if (input === "text") return text || required ? [[name, text]] : [];
      return text.trim() ? [[name, parseJson(text, name)]] : [];
    }),
  );
}

export function parseJson(text: string, what: string): Json {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`Invalid JSON in ${what}: ${(cause as Error).message}`, { cause });
  }
}
