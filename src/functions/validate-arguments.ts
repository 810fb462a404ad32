import { type Schema, validate } from "@cfworker/json-schema";
import { isObject, type Json } from "../protocol/json.js";
import type { CompiledFunction } from "./compile-function.js";
import { reviveDates } from "./revive-dates.js";

export type Validation = { params: unknown } | { problems: string[] };

/** Keywords whose error only says that something inside failed, which is reported as well. */
const WRAPPERS = ["properties", "items", "prefixItems", "additionalProperties", "allOf", "anyOf"];

/** Checks arguments against the schema as its author wrote it. `params` is the handler's own copy. */
export async function validateArguments(fn: CompiledFunction, args: Json): Promise<Validation> {
  if (!isObject(args)) return { problems: ["the arguments must be an object"] };

  const typed = fn.definition.zodSchema;
  if (typed) {
    const result = await typed["~standard"].validate(reviveDates(args, fn.schema));
    if (!result.issues) return { params: result.value };
    return {
      problems: result.issues.map(({ path = [], message }) =>
        at(
          Array.from(path, (part) => String(typeof part === "object" ? part.key : part)),
          message,
        ),
      ),
    };
  }

  const { valid, errors } = validate(
    args,
    structuredClone(fn.schema) as Schema,
    "2020-12",
    undefined,
    false,
  );
  if (valid) return { params: structuredClone(args) };

  const causes = errors.filter(({ keyword }) => !WRAPPERS.includes(keyword));
  // The validator also reports a declared property that failed as an additional one.
  const explained = new Set(
    errors.filter(({ keyword }) => keyword !== "false").map((error) => error.instanceLocation),
  );
  return {
    problems: causes
      .filter(
        ({ keyword, instanceLocation }) => keyword !== "false" || !explained.has(instanceLocation),
      )
      .map(({ instanceLocation, keyword, error }) =>
        at(instanceLocation.split("/").slice(1), keyword === "false" ? "not allowed" : error),
      ),
  };
}

function at(path: string[], message: string): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}
