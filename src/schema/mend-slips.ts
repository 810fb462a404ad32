import { isObject, type Json, type JsonObject, nestsDeeperThan } from "../base/json.js";
import type { JsonSchema, SchemaType, Subschema } from "../protocol/catalog.js";
import { VALUE_LEVELS } from "../protocol/limits.js";
import { findChangedNumber } from "./exact-numbers.js";
import { canonical, findProblems, typeOf } from "./find-problems.js";

export interface Mended {
  value: Json;
  /** Why a JSON text that stands for an object or a list could not be read exactly. */
  problems: string[];
}

/**
 * Mends the two slips of models that can have only one meaning: `null` for an optional property
 * that can't be null, and an object or a list written as JSON text where no text is allowed.
 * It converts nothing else, so "3" stays a string. The result has yet to be validated.
 */
export function mendSlips(root: Json, rootSchema: Subschema): Mended {
  const problems = new Set<string>();

  function mend(given: Json, schema: Subschema): Json {
    if (typeof schema === "boolean") return given;
    let value = typeof given === "string" ? readJsonText(given, schema) : given;
    if (Array.isArray(value)) value = value.map((item) => mend(item, schema.items ?? true));
    else if (isObject(value)) value = mendProperties(value, schema);
    else return value;

    for (const part of schema.allOf ?? []) value = mend(value, part);
    for (const options of [schema.anyOf, schema.oneOf]) {
      if (options) value = mendUnion(value, options);
    }
    return value;
  }

  function readJsonText(text: string, schema: JsonSchema): Json {
    if (allowsType(schema, "string")) return text;
    const parsed = parseStructure(text);
    if (parsed === undefined || !allowsType(schema, typeOf(parsed))) return text;
    const problem = findChangedNumber(text);
    if (problem === undefined) return parsed;
    problems.add(problem);
    return text;
  }

  function mendProperties(object: JsonObject, schema: JsonSchema): JsonObject {
    const { properties = {}, required = [], additionalProperties = true } = schema;
    const entries: [string, Json][] = [];
    for (const [name, item] of Object.entries(object)) {
      const declared = Object.hasOwn(properties, name) ? properties[name] : undefined;
      const isOptional = declared !== undefined && !required.includes(name);
      if (item === null && isOptional && !fits(null, declared)) continue;
      entries.push([name, mend(item, declared ?? additionalProperties)]);
    }
    return Object.fromEntries(entries);
  }

  /** If two options would mend the value differently, the slip has two meanings and stays. */
  function mendUnion(value: Json, options: readonly Subschema[]): Json {
    if (options.some((option) => fits(value, option))) return value;
    const readings = new Map<string, Json>();
    for (const option of options) {
      const mended = mend(value, option);
      if (fits(mended, option)) readings.set(canonical(mended), mended);
    }
    const [only = value] = readings.values();
    return readings.size === 1 ? only : value;
  }

  return { value: mend(root, rootSchema), problems: [...problems] };
}

function fits(value: Json, schema: Subschema): boolean {
  return findProblems(value, schema).length === 0;
}

/** The object or list that `text` is the JSON of, if it is. */
function parseStructure(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    const isStructure = typeof value === "object" && value !== null;
    return isStructure && !nestsDeeperThan(value, VALUE_LEVELS) ? value : undefined;
  } catch {
    return undefined;
  }
}

function allowsType(schema: Subschema, type: SchemaType): boolean {
  if (typeof schema === "boolean") return schema;
  const allows = (part: Subschema): boolean => allowsType(part, type);
  if (schema.type !== undefined && ![schema.type].flat().includes(type)) return false;
  if (schema.enum && !schema.enum.some((value) => typeOf(value) === type)) return false;
  if (schema.const !== undefined && typeOf(schema.const) !== type) return false;
  if (schema.allOf && !schema.allOf.every(allows)) return false;
  return [schema.anyOf, schema.oneOf].every((options) => !options || options.some(allows));
}
