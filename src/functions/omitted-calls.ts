// Reads the counts in a script's report. `script-report.ts` makes them.
import { type Effect, effectOf } from "../protocol/effect.js";
import type { OutcomeStatus, ScriptReport } from "../protocol/outcome.js";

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

/** The calls that a report no longer lists one by one. */
export function countOmittedCalls(report: ScriptReport): CallCount[] {
  return readCounts(Object.entries(report.omitted ?? {}));
}

export function readCounts(entries: [key: string, count: number][]): CallCount[] {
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
