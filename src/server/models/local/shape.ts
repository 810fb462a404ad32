import type { Json } from "../../../base/json.js";
import type { JsonSchema, SchemaType, Subschema } from "../../../protocol/catalog.js";

/**
 * What a grammar can enforce of a schema: structure, types and enums. Bounds, patterns and formats
 * are left to the validation that every call goes through anyway.
 */
export type Shape =
  | { kind: "any" | "string" | "number" | "integer" | "boolean" | "null" }
  | { kind: "enum"; values: readonly Json[] }
  | { kind: "union"; options: Shape[] }
  | { kind: "array"; items: Shape }
  | { kind: "map"; values: Shape }
  | { kind: "object"; fields: Field[] };

export interface Field {
  name: string;
  shape: Shape;
  required: boolean;
  description: string | undefined;
}

/** Arguments are always an object, and a function that declares none takes none. */
export function shapeOfParameters(parameters: JsonSchema): Shape {
  return shapeOf({ additionalProperties: false, ...parameters, type: "object" });
}

function shapeOf(schema: Subschema | undefined): Shape {
  if (typeof schema !== "object") return { kind: "any" };
  const { allOf, anyOf, oneOf, nullable, ...rest } = schema;
  if (nullable) return union([shapeOf({ ...schema, nullable: false }), { kind: "null" }]);
  if (allOf) return shapeOf(allOf.reduce(merge, { ...rest, anyOf, oneOf }));
  const options = anyOf ?? oneOf;
  if (options?.length) return union(options.map((option) => shapeOf(merge(rest, option))));
  if (schema.const !== undefined) return { kind: "enum", values: [schema.const] };
  if (schema.enum?.length) return { kind: "enum", values: schema.enum };
  const type = schema.type ?? (schema.properties ? "object" : schema.items ? "array" : undefined);
  if (type === undefined) return { kind: "any" };
  return union([type].flat().map((one) => shapeOfType(one, schema)));
}

function shapeOfType(type: SchemaType, schema: JsonSchema): Shape {
  if (type === "array") return { kind: "array", items: shapeOf(schema.items) };
  if (type !== "object") return { kind: type };
  const properties = new Map(Object.entries(schema.properties ?? {}));
  const required = new Set(schema.required);
  if (properties.size === 0 && schema.additionalProperties !== false) {
    return { kind: "map", values: shapeOf(schema.additionalProperties) };
  }
  const names = [...new Set([...properties.keys(), ...required])];
  const fields = names
    .filter((name) => properties.get(name) !== false)
    .map((name): Field => {
      const property = properties.get(name);
      const description = typeof property === "object" ? property.description : undefined;
      return { name, shape: shapeOf(property), required: required.has(name), description };
    });
  return { kind: "object", fields };
}

function merge(base: Subschema, extra: Subschema): JsonSchema {
  const [a = {}, b = {}] = [base, extra].map(
    (one): JsonSchema => (typeof one === "object" ? one : {}),
  );
  return {
    ...a,
    ...b,
    ...(a.properties && b.properties && { properties: { ...a.properties, ...b.properties } }),
    required: [...(a.required ?? []), ...(b.required ?? [])],
  };
}

function union(options: Shape[]): Shape {
  return options.length === 1 ? (options[0] as Shape) : { kind: "union", options };
}
