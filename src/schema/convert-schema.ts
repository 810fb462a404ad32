import { isObject } from "../base/json.js";
import type { JsonSchema, Subschema } from "../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";
import { copyForModel } from "./copy-for-model.js";
import { findAllProblems } from "./find-all-problems.js";
import { type ReaderOptions, SchemaReader } from "./schema-reader.js";
import { WHOLE_CHECK, type WholeCheck } from "./whole-check.js";

/** Makes a function's `parameters` of any JSON Schema. Throws naming the place of a fault. */
export function convertSchema(original: unknown, options?: ReaderOptions): JsonSchema {
  if (!isObject(original)) throw new TypeError("Expected a JSON Schema object.");
  const reader = new SchemaReader(original, options);
  const schema = reader.read(original, "#");
  // Leaves room for the type below.
  const copy = copyForModel(schema, reader, DECLARATION_LIMITS.schema - 20);
  if (describesObject(copy)) copy.type = "object";
  return withWholeCheck(copy, (args) => findAllProblems(args, schema, reader));
}

/** The check isn't enumerable, so the result is plain JSON, and a changed copy of it doesn't inherit it. */
export function withWholeCheck(copy: JsonSchema, check: WholeCheck): JsonSchema {
  return Object.defineProperty(copy, WHOLE_CHECK, { value: check });
}

/** Generators leave the type out where properties or the parts of a union imply it. */
function describesObject(schema: Subschema): boolean {
  if (typeof schema === "boolean") return false;
  if (schema.type) return schema.type === "object";
  if (schema.properties) return true;
  const parts = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  return parts ? parts.every(describesObject) : !schema.enum && schema.const === undefined;
}
