import type { Json, JsonObject } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { readText } from "./control-text.js";
import type { Field } from "./fields.js";

/** The texts of the fields that a person has changed, by their keys. It can be stored as JSON. */
export type Draft = Readonly<Record<string, string>>;

export function textOf(field: Field, draft: Draft): string {
  return draft[field.key] ?? field.text;
}

/** A field that is changed back counts as untouched. */
export function withText(draft: Draft, field: Field, text: string): Draft {
  const { [field.key]: _earlier, ...others } = draft;
  return text === field.text ? others : { ...others, [field.key]: text };
}

/**
 * `values` with the draft's changes. What wasn't touched is never read back from its text, so it
 * stays exactly as it was. Throws, naming the field, for a text that can't be read.
 */
export function formValues(fields: readonly Field[], values: JsonObject, draft: Draft): JsonObject {
  let changed = values;
  for (const field of fields) {
    const text = draft[field.key];
    if (text === undefined) continue;
    try {
      changed = withValue(changed, field.path, fieldValue(field, text));
    } catch (cause) {
      const what = field.kind === "json" ? "JSON" : "value";
      throw new Error(`Invalid ${what} in ${field.path.join(".")}: ${toError(cause).message}`, {
        cause,
      });
    }
  }
  return changed;
}

/** An empty field is left out. If it is required, it gets its type's empty value where there is one. */
export function fieldValue(field: Field, text: string): Json | undefined {
  const { kind, required, types } = field;
  const isTextual = kind === "text" || kind === "mixed";
  if (isTextual ? text !== "" : text.trim() !== "") return readText(field, text);
  if (!required) return undefined;
  if (types.includes("null")) return null;
  if (isTextual) return "";
  return kind === "several" || kind.endsWith("-lines") ? [] : undefined;
}

function withValue(
  object: JsonObject,
  [name = "", ...rest]: readonly string[],
  value: Json | undefined,
): JsonObject {
  const next = rest.length > 0 ? withValue(object[name] as JsonObject, rest, value) : value;
  if (next !== undefined) return { ...object, [name]: next };
  const { [name]: _removed, ...others } = object;
  return others;
}
