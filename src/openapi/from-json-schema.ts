import type { JsonSchema } from "../protocol/catalog.js";
import { convertSchema } from "../schema/convert-schema.js";

/**
 * Makes a function's `parameters` of a JSON Schema that a tool generated. The model gets a copy with
 * references inlined and annotations dropped, and arguments are checked against the whole original.
 * Throws, naming the place, for a reference that is dangling or remote.
 */
export function fromJsonSchema(schema: object): JsonSchema {
  return convertSchema(schema);
}
