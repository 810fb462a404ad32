import { isObject } from "../../base/json.js";
import { findArgumentProblems } from "../../functions/find-argument-problems.js";
import type { CallSite } from "../../functions/run-call.js";
import type { ActingTurn } from "../turn/acting-turn.js";

/** Arguments that pass a plain JSON Schema as they were sent need no download. */
export function validateOnDemand(turn: ActingTurn): CallSite["validate"] {
  return async (fn, args) => {
    const isPlain = !fn.definition.zodSchema && isObject(args);
    if (isPlain && findArgumentProblems(fn, args).length === 0)
      return { params: structuredClone(args) };
    return (await turn.load(turn.services.parts.validation)).validateArguments(fn, args);
  };
}
