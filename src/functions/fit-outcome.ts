import { countBytes } from "../base/bytes.js";
import type { Outcome, ScriptCall, ScriptReport } from "../protocol/outcome.js";
import { cutAsJsonString, fitTexts, jsonBytes } from "./fit-texts.js";
import { type CallCount, countOmittedCalls } from "./omitted-calls.js";
import { countKey, isPlainRead, kindOf } from "./script-report.js";

/** A script can invent names without end. Past this many counts, the rest share one name. */
const MOST_COUNTS = 60;
const LONGEST_NAME = 120;
const OTHER_FUNCTIONS = "(other functions)";

/** Cuts an outcome to `bytes` in all, and says so. One that fits comes back the same. */
export function fitOutcome(outcome: Outcome, bytes: number): Outcome {
  const { script } = outcome;
  return fitTexts(script ? { ...outcome, script: fitReport(script, bytes / 4) } : outcome, bytes);
}

/** The logs and the calls get `bytesEach` each. A call that doesn't fit is still counted. */
function fitReport(report: ScriptReport, bytesEach: number): ScriptReport {
  const logs = fitLogs(report.logs, bytesEach);
  const kept = chooseCalls(report.calls, bytesEach);

  const calls: ScriptCall[] = [];
  const counts = countOmittedCalls(report);
  for (const [index, call] of report.calls.entries()) {
    const listed = kept.get(index);
    if (listed) calls.push(listed);
    else counts.push({ ...kindOf(call), count: 1 });
  }
  const { undoable } = report;
  return {
    logs,
    calls,
    ...(counts.length > 0 && { omitted: sumCounts(counts) }),
    ...(undoable && { undoable }),
  };
}

function sumCounts(counts: CallCount[]): Record<string, number> {
  const sums = new Map<string, number>();
  for (const kind of counts) {
    let key = countKey(kind);
    const hasNoRoom = !sums.has(key) && sums.size >= MOST_COUNTS;
    if (hasNoRoom || kind.functionName.length > LONGEST_NAME) {
      key = countKey({ ...kind, functionName: OTHER_FUNCTIONS });
    }
    sums.set(key, (sums.get(key) ?? 0) + kind.count);
  }
  return Object.fromEntries(sums);
}

function fitLogs(lines: string[], bytes: number): string[] {
  let used = 0;
  for (const [index, line] of lines.entries()) {
    // A line may have megabytes, and this much of it is already too long.
    used += jsonBytes(line.slice(0, bytes + 1));
    if (used > bytes) return [...lines.slice(0, index), "(more output was cut)"];
  }
  return lines;
}

/** The calls that stay listed, by their index. */
function chooseCalls(calls: ScriptCall[], bytes: number): Map<number, ScriptCall> {
  const allFit = calls.reduce((sum, call) => sum + jsonBytes(call), 0) <= bytes;
  if (allFit) return new Map(calls.entries());

  const kept = new Map<number, ScriptCall>();
  let used = 0;
  for (const { call, index } of byImportance(calls)) {
    const shortened = shortenCall(call, bytes / 4);
    used += jsonBytes(shortened);
    if (used > bytes) break;
    kept.set(index, shortened);
  }
  return kept;
}

/**
 * What a person edited comes first. Writes and failures come before plain reads. Among them, each
 * kind of call takes its turn, so that 249 refunds that worked can't crowd out the one that failed,
 * nor 600 failures the one write.
 */
function byImportance(calls: ScriptCall[]): { call: ScriptCall; index: number }[] {
  const seen = new Map<string, number>();
  const ranked = calls.map((call, index) => {
    const key = countKey(kindOf(call));
    const earlierOfItsKind = seen.get(key) ?? 0;
    seen.set(key, earlierOfItsKind + 1);
    return { call, index, earlierOfItsKind };
  });
  return ranked.sort(
    (a, b) =>
      Number(a.call.proposed === undefined) - Number(b.call.proposed === undefined) ||
      Number(isPlainRead(a.call)) - Number(isPlainRead(b.call)) ||
      a.earlierOfItsKind - b.earlierOfItsKind ||
      Number(a.call.status === "success") - Number(b.call.status === "success"),
  );
}

/** An error or arguments that are too long become the start of their text or JSON, and an ellipsis. */
function shortenCall(call: ScriptCall, bytesEach: number): ScriptCall {
  const shortened = { ...call };
  for (const field of ["arguments", "proposed", "error"] as const) {
    const value = call[field];
    if (value === undefined) continue;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    // The length is asked first, since it costs nothing however long the text is.
    if (text.length > bytesEach || jsonBytes(value) > bytesEach)
      shortened[field] = `${cutAsJsonString(text, bytesEach - countBytes("…"))}…`;
  }
  return shortened;
}
