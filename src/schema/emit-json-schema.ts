import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";

export type RawSchema = Record<string, unknown>;

/** Marks the strings that a typed schema expects as `Date` objects. */
export const DATE_MARK = "x-date";

const DATE = { type: "string", format: "date-time", [DATE_MARK]: true };
const NOT_JSON = ["bigint", "map", "set", "symbol", "function", "promise", "file"];

interface ZodNode {
  zodSchema: { _zod: { def: { type: string } } };
  jsonSchema: RawSchema;
}

/** Every library throws on a date unless it is told what to emit, each in its own way. */
function libraryOptions(vendor: string, side: "input" | "output"): RawSchema | undefined {
  if (vendor === "zod") {
    return {
      unrepresentable: "any",
      override({ zodSchema, jsonSchema }: ZodNode): void {
        const { type } = zodSchema._zod.def;
        if (type === "date") Object.assign(jsonSchema, DATE);
        if (side === "input" && NOT_JSON.includes(type)) {
          throw new Error(`a model can't send a ${type}. Take a JSON value and transform it.`);
        }
      },
    };
  }
  if (vendor === "valibot") {
    return {
      errorMode: "ignore",
      overrideSchema: ({ valibotSchema }: { valibotSchema: { type: string } }) =>
        valibotSchema.type === "date" ? { ...DATE } : undefined,
    };
  }
  if (vendor === "arktype") {
    return { fallback: { date: () => ({ ...DATE }), default: ({ base }: RawSchema) => base } };
  }
  return undefined;
}

/** The JSON Schema of what a typed schema takes in or gives out, in whatever keywords it needs. */
export function emitJsonSchema(schema: StandardSchemaV1, side: "input" | "output"): RawSchema {
  const standard = schema["~standard"] as Partial<StandardJSONSchemaV1.Props> | undefined;
  if (!standard?.jsonSchema) {
    throw new Error(
      "zodSchema can't emit JSON Schema. Use Zod 4.2 or later (not Zod 3 or zod/mini), ArkType, or Valibot with toStandardJsonSchema().",
    );
  }
  return standard.jsonSchema[side]({
    target: "draft-2020-12",
    libraryOptions: libraryOptions(String(standard.vendor), side),
  });
}

/** The schema that a local `$ref` points to. */
export function resolveRef(root: RawSchema, ref: string): RawSchema | undefined {
  if (!ref.startsWith("#")) return undefined;
  let node: unknown = root;
  for (const key of ref.split("/").slice(1)) {
    node = (node as RawSchema | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")];
  }
  return node as RawSchema | undefined;
}
