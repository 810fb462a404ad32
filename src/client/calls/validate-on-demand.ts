import type { CallSite } from "../../functions/run-call.js";
import { fitsPlainSchema } from "../../schema/fits-plain-schema.js";
import { WHOLE_CHECK } from "../../schema/whole-check.js";
import type { ActingTurn } from "../turn/acting-turn.js";

/** Arguments that pass a plain JSON Schema as they were sent need no download. */
export function validateOnDemand(turn: ActingTurn): CallSite["validate"] {
  return async (fn, args) => {
    const { zodSchema, parameters } = fn.definition;
    const isDeclaredWhole = !zodSchema && !Object(parameters)[WHOLE_CHECK];
    if (isDeclaredWhole && fitsPlainSchema(args, fn.declaration.parameters))
      return { params: structuredClone(args) };
    return (await turn.load(turn.services.parts.validation)).validateArguments(fn, args);
  };
}
