import type { Json } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { type CallSite, reviewCall } from "./run-call.js";
import { validateArguments } from "./validate-arguments.js";

const MOST_PROBLEMS = 20;

/** A program that answers with the same bad edit each time must not go on for ever. */
export const MOST_REFUSED_EDITS = 20;

/**
 * Why a function won't take the arguments that a person has put in place of the model's. They pass
 * the same checks: the schema as its author wrote it, and `confirm`, which may throw.
 */
export async function checkEdit(
  name: string,
  edit: Json,
  site: Pick<CallSite, "find" | "context">,
): Promise<string[]> {
  const fn = site.find(name);
  // The pipeline reports a function that has gone.
  if (!fn) return [];
  try {
    const validation = await validateArguments(fn, edit);
    if ("problems" in validation) return validation.problems.slice(0, MOST_PROBLEMS);
    await reviewCall({ fn, args: edit, params: validation.params }, site);
    return [];
  } catch (error) {
    return [toError(error).message];
  }
}
