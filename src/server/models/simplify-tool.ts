import type { Json } from "../../base/json.js";
import { propertiesOf, valuesOf } from "../../catalog/schema-facts.js";
import type { JsonSchema, SchemaType, Subschema } from "../../protocol/catalog.js";
import { mergeAllOf, mergeUnion } from "./merge-schemas.js";
import type { ModelTool } from "./model.js";

/** The keywords that a provider may refuse or ignore. Each is either sent or put into words. */
export const CONSTRAINTS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "format",
  "minItems",
  "maxItems",
  "uniqueItems",
  "default",
] as const;

export interface SchemaRules {
  /** The constraints that the provider both accepts and shows to its model. */
  keeps: readonly (typeof CONSTRAINTS)[number][];
  /** Whether the provider refuses a schema with no type, so that "any value" must be spelled out. */
  needsTypes: boolean;
}

/** For providers that take JSON Schema. Their regular expressions are not JavaScript's. */
export const FULL_SCHEMA: SchemaRules = {
  keeps: CONSTRAINTS.filter((keyword) => keyword !== "pattern"),
  needsTypes: false,
};

/**
 * For servers that we know nothing about. Ollama ignores bounds, formats and defaults, and
 * llama.cpp fails the whole request over an unanchored pattern or a large `maxLength`.
 */
export const PORTABLE_SCHEMA: SchemaRules = { keeps: [], needsTypes: true };

const FLAT_VALUES: JsonSchema[] = [
  { type: "string" },
  { type: "number" },
  { type: "boolean" },
  { type: "object", additionalProperties: true },
  { type: "null" },
];
const ANY_VALUE: JsonSchema = {
  anyOf: [...FLAT_VALUES, { type: "array", items: { anyOf: FLAT_VALUES } }],
};

/**
 * Rewrites a tool's schema to a plain object at the root, with no `allOf`, `oneOf`, `const`,
 * `nullable` or boolean schema below it, and `items` on every array. The result only guides the
 * model: arguments are still checked against the original.
 */
export function simplifyTool(tool: ModelTool, rules: SchemaRules): ModelTool {
  const root = mergeUnion(mergeAllOf(tool.parameters) || {});
  const {
    description,
    enum: values,
    ...parameters
  } = simplify({ ...root, type: "object", nullable: false }, rules) || {};
  // Several providers never show the root's description to the model.
  const notes = [description, values && describeKeyword("enum", values)];
  return {
    name: tool.name,
    description: [tool.description, ...notes].filter(Boolean).join("\n"),
    parameters: { ...parameters, type: "object", properties: parameters.properties ?? {} },
  };
}

export function describeKeyword(keyword: string, value: unknown): string {
  return `(${keyword}: ${keyword === "pattern" ? value : JSON.stringify(value)})`;
}

/** Gives `false` for a schema that allows nothing, which its parent then leaves out. */
function simplify(original: Subschema, rules: SchemaRules): JsonSchema | false {
  const merged = mergeAllOf(original);
  if (!merged) return false;
  const schema = merged.properties ? mergeUnion(merged) : merged;
  const values = valuesOf(schema);
  if (values?.length === 0) return false;

  const notes = [schema.description ?? schema.title];
  const union = schema.anyOf ?? schema.oneOf;
  let result: JsonSchema;
  if (union && !values && schema.items === undefined) {
    const anyOf = [
      ...union.map((branch) => (schema.type ? { allOf: [branch, { type: schema.type }] } : branch)),
      ...(schema.nullable ? [{ type: "null" } as const] : []),
    ]
      .map((branch) => simplify(branch, rules))
      .filter((branch) => branch !== false);
    if (anyOf.length === 0) return false;
    result = { anyOf };
  } else {
    if (union) notes.push(describeKeyword("anyOf", union));
    result = simplifyShape(schema, values, rules);
  }

  for (const keyword of CONSTRAINTS) {
    const value = keyword === "maxItems" && schema.items === false ? 0 : schema[keyword];
    if (value === undefined) continue;
    if (rules.keeps.includes(keyword)) Object.assign(result, { [keyword]: value });
    else notes.push(describeKeyword(keyword, value));
  }
  const description = notes.filter(Boolean).join(" ");
  return description ? { ...result, description } : result;
}

function simplifyShape(
  schema: JsonSchema,
  values: readonly Json[] | undefined,
  rules: SchemaRules,
): JsonSchema {
  const types = new Set([schema.type ?? impliedTypes(schema, values)].flat());
  if (types.size === 0) return rules.needsTypes ? { ...ANY_VALUE } : {};
  if (schema.nullable) types.add("null");

  const result: JsonSchema = { type: types.size === 1 ? [...types][0] : [...types] };
  if (values) result.enum = [...new Set(schema.nullable ? [...values, null] : values)];
  if (types.has("array")) {
    result.items = simplify(schema.items ?? true, rules) || { type: "string" };
  }
  if (types.has("object")) Object.assign(result, simplifyFields(schema, rules));
  return result;
}

function simplifyFields(schema: JsonSchema, rules: SchemaRules): JsonSchema {
  const properties = new Map<string, JsonSchema>();
  // Gemini refuses a required name that is not among the properties.
  for (const [name, property] of propertiesOf(schema)) {
    const simplified = simplify(property, rules);
    if (simplified) properties.set(name, simplified);
  }

  const result: JsonSchema = {};
  if (schema.properties || properties.size > 0) result.properties = Object.fromEntries(properties);
  const required = [...new Set(schema.required)].filter((name) => properties.has(name));
  if (required.length > 0) result.required = required;
  // A grammar would let the model write nothing but `{}` for an object with no properties.
  const others = schema.additionalProperties ?? (schema.properties ? undefined : true);
  if (others !== undefined)
    result.additionalProperties = others === true || simplify(others, rules);
  return result;
}

function impliedTypes(schema: JsonSchema, values: readonly Json[] | undefined): SchemaType[] {
  if (values) return values.map(typeOf);
  if (schema.properties || schema.required || schema.additionalProperties) return ["object"];
  return schema.items === undefined ? [] : ["array"];
}

function typeOf(value: Json): SchemaType {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (typeof value as SchemaType);
}
