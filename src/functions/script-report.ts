import { effectOf } from "../protocol/effect.js";
import type { ScriptCall, ScriptReport } from "../protocol/outcome.js";
import { type CallCount, type CallKind, readCounts } from "./omitted-calls.js";

/**
 * What a call is counted under in a report's `omitted`: its function and status, then its effect if
 * the status doesn't imply it, then `read-only`. For example `order.ship error possibly-done`.
 */
export function countKey({ functionName, status, effect, readOnly }: CallKind): string {
  const words = [functionName, status];
  if (effect !== effectOf({ status })) words.push(effect);
  if (readOnly) words.push("read-only");
  return words.join(" ");
}

export function kindOf(call: ScriptCall): CallKind {
  const { functionName, status, readOnly = false } = call;
  return { functionName, status, effect: effectOf(call), readOnly };
}

/** Every call that the script made, listed or not. */
export function countAllCalls(report: ScriptReport): CallCount[] {
  const counts = new Map(Object.entries(report.omitted ?? {}));
  for (const call of report.calls) {
    const key = countKey(kindOf(call));
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return readCounts([...counts]);
}

/** A read that succeeded changed nothing and went as planned, so a count says enough about it. */
export function isPlainRead(call: { status: string; readOnly?: boolean }): boolean {
  return call.readOnly === true && call.status === "success";
}
