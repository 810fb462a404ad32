import { isObject, type Json } from "../base/json.js";
import { problemAt } from "../schema/find-problems.js";
import { mendSlips } from "../schema/mend-slips.js";
import { reviveDates } from "../schema/revive-dates.js";
import type { CompiledFunction } from "./compile-function.js";
import { findArgumentProblems } from "./find-argument-problems.js";

export type Validation = { params: unknown } | { problems: string[] };

/**
 * Checks arguments against the schema as its author wrote it. `params` is the handler's own copy.
 * Arguments that pass are never touched. Others get a second check if they had a slip to mend.
 */
export async function validateArguments(fn: CompiledFunction, args: Json): Promise<Validation> {
  const asSent = await validate(fn, args);
  if ("params" in asSent) return asSent;

  const mended = mendSlips(args, fn.declaration.parameters);
  if (mended.problems.length > 0) return { problems: mended.problems };
  const isUnchanged = JSON.stringify(mended.value) === JSON.stringify(args);
  return isUnchanged ? asSent : validate(fn, mended.value);
}

async function validate(fn: CompiledFunction, args: Json): Promise<Validation> {
  if (!isObject(args)) return { problems: ["the arguments must be an object"] };

  const typed = fn.definition.zodSchema;
  if (!typed) {
    const problems = findArgumentProblems(fn, args);
    return problems.length > 0 ? { problems } : { params: structuredClone(args) };
  }
  const result = await typed["~standard"].validate(reviveDates(args, fn.emitted ?? {}));
  if (!result.issues) return { params: result.value };
  const problems = result.issues.map(({ path = [], message }) => {
    const keys = Array.from(path, (part) => String(typeof part === "object" ? part.key : part));
    return problemAt(keys, message);
  });
  return { problems };
}
