import type { Outcome } from "../../protocol/outcome.js";
import type { FunctionResult } from "../events.js";

/** The payload of `function:result`. */
export function resultEvent(
  invocationId: string,
  functionName: string,
  outcome: Outcome,
): FunctionResult {
  const { status, result, error } = outcome;
  return { invocationId, functionName, status, ...(status === "success" ? { result } : { error }) };
}
