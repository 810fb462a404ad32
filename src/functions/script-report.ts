import { type Effect, effectOf } from "../protocol/effect.js";
import type { OutcomeStatus, ScriptCall, ScriptReport } from "../protocol/outcome.js";

/** What calls have in common that are counted together: their function, and how they ended. */
export interface CallKind {
  functionName: string;
  status: OutcomeStatus;
  effect: Effect;
  readOnly: boolean;
}

export interface CallCount extends CallKind {
  count: number;
}

const COUNT_KEY = / (success|error|cancelled|unknown)(?: (done|possibly-done))?( read-only)?$/;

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

/** The calls that a report no longer lists one by one. */
export function countOmittedCalls(report: ScriptReport): CallCount[] {
  return readCounts(Object.entries(report.omitted ?? {}));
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

function readCounts(entries: [key: string, count: number][]): CallCount[] {
  return entries.map(([key, count]) => {
    const match = COUNT_KEY.exec(key);
    const status = (match?.[1] ?? "unknown") as OutcomeStatus;
    return {
      functionName: key.slice(0, match?.index),
      status,
      effect: (match?.[2] as Effect | undefined) ?? effectOf({ status }),
      readOnly: match?.[3] !== undefined,
      count,
    };
  });
}
