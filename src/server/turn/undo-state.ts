// A call's undo, as pure functions. The transitions follow the rules in `transitions.ts`.
import { countAllCalls } from "../../functions/script-report.js";
import type { Outcome } from "../../protocol/outcome.js";
import {
  countRemaining,
  emptyTally,
  endCurrent,
  INTERRUPTED_UNDO,
  type UndoReport,
  type UndoStatus,
  type UndoView,
} from "../../protocol/undo.js";
import type { Call, Turn, UndoRecord } from "./turn.js";

export function findCall(turn: Turn, id: string): Call | undefined {
  return turn.steps.flatMap(({ calls }) => calls).find((call) => call.id === id);
}

function changeCall(turn: Turn, id: string, change: Partial<Call>): Turn {
  const steps = turn.steps.map((step) => ({
    ...step,
    calls: step.calls.map((call) => (call.id === id ? { ...call, ...change } : call)),
  }));
  return { ...turn, steps };
}

function sum(counts: Record<string, number>): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}

function countUndoable(outcome: Outcome | undefined): number {
  if (outcome?.script) return sum(outcome.script.undoable ?? {});
  return outcome?.status === "success" && outcome.undoKey ? 1 : 0;
}

/** Undefined for a call that has nothing to undo. */
export function undoOf({ outcome, undo: record }: Call): UndoView | undefined {
  const undoable = countUndoable(outcome);
  if (undoable === 0) return undefined;
  const { current, ...tally } = record?.tally ?? emptyTally(undoable);
  const view = {
    ...tally,
    remaining: countRemaining(tally),
    ...whatStays(outcome as Outcome),
    ...(record?.interrupted && { interrupted: true }),
  };
  return { status: record?.isRunning ? "running" : statusOf(view), ...view };
}

function statusOf(view: Omit<UndoView, "status">): UndoStatus {
  const { total, undone, failed, unknown, missing, interrupted } = view;
  if (undone === total)
    return sum(view.withoutUndo) + sum(view.possiblyDone) === 0 ? "undone" : "partly-undone";
  if (undone > 0) return "partly-undone";
  if (unknown > 0 || interrupted) return "unknown";
  return failed + missing > 0 ? "failed" : "available";
}

/** The changes of a script that no undo reaches. */
function whatStays({ script }: Outcome): Pick<UndoView, "withoutUndo" | "possiblyDone"> {
  const [done, possiblyDone] = [new Map<string, number>(), new Map<string, number>()];
  for (const { functionName, effect, readOnly, count } of script ? countAllCalls(script) : []) {
    if (readOnly || effect === "not-done") continue;
    const counts = effect === "done" ? done : possiblyDone;
    counts.set(functionName, (counts.get(functionName) ?? 0) + count);
  }
  for (const [functionName, count] of Object.entries(script?.undoable ?? {})) {
    const left = (done.get(functionName) ?? 0) - count;
    if (left > 0) done.set(functionName, left);
    else done.delete(functionName);
  }
  return { withoutUndo: Object.fromEntries(done), possiblyDone: Object.fromEntries(possiblyDone) };
}

/** Notes what a server tool's `undo` will need, or with `undefined` drops it. */
export function keepUndoInput(turn: Turn, id: string, undoInput: string | undefined): Turn {
  return findCall(turn, id)?.undoInput === undoInput ? turn : changeCall(turn, id, { undoInput });
}

/**
 * Takes a claim, or a later report of whoever holds it. Only one claim can follow each run, and
 * only while that run has ended and left calls that it didn't reach.
 */
export function reportUndo(turn: Turn, id: string, report: UndoReport, now: number): Turn {
  const call = findCall(turn, id);
  const view = call && undoOf(call);
  if (!view) return turn;
  const last = call.undo;
  const goesOn =
    report.run === last?.run && report.token === last.token && report.sequence > last.sequence;
  const isFree = !last?.isRunning && view.remaining > 0;
  const claims = isFree && report.run === (last?.run ?? 0) + 1;
  return goesOn || claims ? changeCall(turn, id, { undo: { ...report, at: now } }) : turn;
}

/** Ends a run that has been silent since before `since`. Its holder may still say how it ended. */
export function endSilentUndo(turn: Turn, id: string, since: number): Turn {
  const last = findCall(turn, id)?.undo;
  if (!last?.isRunning || last.at >= since) return turn;
  const tally = endCurrent(last.tally, INTERRUPTED_UNDO);
  const interrupted = countRemaining(tally) > 0;
  const undo: UndoRecord = { ...last, isRunning: false, tally, interrupted };
  return changeCall(turn, id, { undo });
}

/** The undos that have begun, by call id: of a turn's own calls, and of those that its edit replaced. */
export function begunUndos({
  steps,
  replacedCalls = [],
}: Turn): Record<string, UndoView> | undefined {
  const own = steps.flatMap(({ calls }) => calls).filter(({ undo }) => undo);
  const replaced = replacedCalls.filter(({ undo }) => undo.status !== "available");
  if (own.length + replaced.length === 0) return undefined;
  return Object.fromEntries([
    ...own.map((call) => [call.id, undoOf(call)]),
    ...replaced.map(({ invocationId, undo }) => [invocationId, undo]),
  ]);
}
