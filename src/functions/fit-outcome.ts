import { nestsDeeperThan } from "../base/json.js";
import { countBytes, cutToBytes } from "../base/text.js";
import { VALUE_LEVELS } from "../protocol/limits.js";
import type { Outcome, ScriptReport } from "../protocol/outcome.js";

/** Cuts an outcome's texts to `bytes` in all, and says so. One that fits comes back the same. */
export function fitOutcome(outcome: Outcome, bytes: number): Outcome {
  const fitted = { ...outcome };
  let room = bytes;
  if (outcome.script) {
    fitted.script = fitReport(outcome.script, bytes / 4);
    room -= Math.min(bytes / 2, sizeOf(fitted.script.logs));
  }
  if (outcome.error && countBytes(outcome.error) > room) {
    fitted.error = cutToFit(outcome.error, room);
    fitted.note ??= "The error was too long, so this is only its start.";
  }
  if (outcome.result !== undefined) {
    const json = JSON.stringify(outcome.result);
    const size = countBytes(json);
    if (size > room || nestsDeeperThan(outcome.result, VALUE_LEVELS)) {
      fitted.result = cutToFit(typeof outcome.result === "string" ? outcome.result : json, room);
      fitted.note ??= `The result was cut: it has ${size} bytes and the limit is ${bytes}. This is only its start. Ask for less, or filter it in a script.`;
    }
  }
  return fitted;
}

function sizeOf(value: unknown): number {
  return countBytes(JSON.stringify(value));
}

/** Leaves room for the escapes that the text gains as a JSON string, and for the note. */
function cutToFit(text: string, bytes: number): string {
  const room = Math.max(20, bytes - 250);
  let start = cutToBytes(text, room);
  for (let size = sizeOf(start); size > room; size = sizeOf(start)) {
    start = cutToBytes(start, Math.floor((countBytes(start) * room) / size));
  }
  return start;
}

function fitReport(report: ScriptReport, bytesEach: number): ScriptReport {
  const logs = leading(report.logs, bytesEach);
  if (logs.length < report.logs.length) logs.push("(more output was cut)");
  const calls = leading(report.calls, bytesEach);
  const omitted = { ...report.omitted };
  for (const { functionName, status } of report.calls.slice(calls.length)) {
    const key = `${functionName} ${status}`;
    omitted[key] = (omitted[key] ?? 0) + 1;
  }
  return { logs, calls, ...(Object.keys(omitted).length > 0 && { omitted }) };
}

function leading<Item>(items: Item[], bytes: number): Item[] {
  let used = 0;
  const end = items.findIndex((item) => {
    used += sizeOf(item);
    return used > bytes;
  });
  return items.slice(0, end < 0 ? undefined : end);
}
