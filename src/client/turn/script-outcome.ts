import { type CallView, isFinished } from "../../functions/call-view.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { countAllCalls } from "../../functions/script-report.js";
import type { Outcome, ScriptCall, ScriptReport } from "../../protocol/outcome.js";
import type { RunningScript } from "./turn-record.js";

/** A script's call as it must be reported if the script ended at this moment. */
export function reportedCall(view: CallView): ScriptCall {
  const { functionName, status, code, error, started, readOnly } = view;
  const call = { functionName, arguments: view.arguments, proposed: view.proposed, readOnly };
  if (isFinished(status)) return { ...call, status, code, error, started };
  return status === "running"
    ? { ...call, status: "unknown" }
    : { ...call, status: "cancelled", code: "stopped" };
}

export function scriptReport(
  { earlier, recent }: RunningScript,
  logs: string[] = [],
): ScriptReport {
  return { ...earlier, logs, calls: [...earlier.calls, ...recent.map(reportedCall)] };
}

/** Cuts a report as it will be cut within a result of this size. */
export function fitReport(report: ScriptReport, resultBytes: number): ScriptReport {
  return fitOutcome({ status: "success", script: report }, resultBytes).script ?? report;
}

export function reportSoFar(script: RunningScript, resultBytes: number): ScriptReport {
  return fitReport(scriptReport(script), resultBytes);
}

/** Joins a script's ending with its report. It counts as started if any of its writes may stand. */
export function scriptOutcome(ending: Outcome, script: ScriptReport): Outcome {
  const mayHaveWritten = countAllCalls(script).some(
    ({ readOnly, effect }) => !readOnly && effect !== "not-done",
  );
  const started = ending.status !== "success" && mayHaveWritten;
  return { ...ending, ...(started && { started }), script };
}
