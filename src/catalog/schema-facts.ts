import type { JsonSchema, SchemaType, Subschema } from "../protocol/catalog.js";

/** The types that a schema names, or that its keywords imply. Empty when it says nothing. */
export function typesOf(schema: JsonSchema): SchemaType[] {
  const types = schema.type === undefined ? impliedTypes(schema) : [schema.type].flat();
  const addsNull = schema.nullable && types.length > 0 && !types.includes("null");
  return addsNull ? [...types, "null"] : types;
}

function impliedTypes(schema: JsonSchema): SchemaType[] {
  if (schema.properties) return ["object"];
  return schema.items === undefined ? [] : ["array"];
}

/** Folds the usual spelling of "this or null", a union of two, into one nullable schema. */
export function foldNull(schema: JsonSchema): JsonSchema {
  const { anyOf, ...rest } = schema;
  if (anyOf?.length !== 2 || typesOf(rest).length > 0) return schema;
  const [other, ...more] = anyOf.filter((branch) => !isNull(branch));
  if (typeof other !== "object" || more.length > 0) return schema;
  return { ...other, ...rest, nullable: true };
}

function isNull(schema: Subschema): boolean {
  return typeof schema === "object" && schema.type === "null";
}

/** The only values allowed, when the schema lists them. */
export function valuesOf(schema: JsonSchema): JsonSchema["enum"] {
  return schema.const === undefined ? schema.enum : [schema.const];
}

/** The properties of an object, with those that `required` names but nothing describes. */
export function propertiesOf(schema: JsonSchema): Map<string, Subschema> {
  const properties = new Map(Object.entries(schema.properties ?? {}));
  for (const name of schema.required ?? []) {
    if (!properties.has(name)) properties.set(name, true);
  }
  return properties;
}

/** Bounds, format, pattern and default in a few words each. `quote` wraps the page's own text. */
export function rulesOf(schema: JsonSchema, quote: (text: string) => string): string[] {
  const rules: [unknown, string][] = [
    [schema.minimum, `min ${schema.minimum}`],
    [schema.exclusiveMinimum, `above ${schema.exclusiveMinimum}`],
    [schema.maximum, `max ${schema.maximum}`],
    [schema.exclusiveMaximum, `below ${schema.exclusiveMaximum}`],
    [schema.multipleOf, `multiple of ${schema.multipleOf}`],
    [schema.minLength, `min length ${schema.minLength}`],
    [schema.maxLength, `max length ${schema.maxLength}`],
    [schema.minItems, `min items ${schema.minItems}`],
    [schema.maxItems, `max items ${schema.maxItems}`],
    [schema.uniqueItems || undefined, "unique items"],
  ];
  const words = rules.filter(([value]) => value !== undefined).map(([, text]) => text);
  if (schema.format !== undefined) words.push(`format ${quote(schema.format)}`);
  if (schema.pattern !== undefined) words.push(`pattern ${quote(schema.pattern)}`);
  if (schema.default !== undefined) words.push(`default ${quote(JSON.stringify(schema.default))}`);
  return words;
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}
