import type { Json } from "../base/json.js";
import { findProblems } from "../schema/find-problems.js";
import { WHOLE_CHECK, type WholeCheck } from "../schema/whole-check.js";
import type { CompiledFunction } from "./compile-function.js";

/** What is wrong with the arguments of a function that has no typed schema. */
export function findArgumentProblems(fn: CompiledFunction, args: Json): string[] {
  const checkWhole: WholeCheck | undefined = Object(fn.definition.parameters)[WHOLE_CHECK];
  return checkWhole ? checkWhole(args) : findProblems(args, fn.declaration.parameters);
}
