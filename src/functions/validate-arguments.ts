import { isObject, type Json } from "../base/json.js";
import { at, findProblems } from "../schema/find-problems.js";
import { reviveDates } from "../schema/revive-dates.js";
import type { CompiledFunction } from "./compile-function.js";

export type Validation = { params: unknown } | { problems: string[] };

/** Checks arguments against the schema as its author wrote it. `params` is the handler's own copy. */
export async function validateArguments(fn: CompiledFunction, args: Json): Promise<Validation> {
  if (!isObject(args)) return { problems: ["the arguments must be an object"] };

  const typed = fn.definition.zodSchema;
  if (!typed) {
    const problems = findProblems(args, fn.declaration.parameters);
    return problems.length > 0 ? { problems } : { params: structuredClone(args) };
  }
  const result = await typed["~standard"].validate(reviveDates(args, fn.emitted ?? {}));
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
