// What a running script and its calls do to a turn's record, as pure functions.

import { type CallView, isFinished } from "../../functions/call-view.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { noteUnsaved } from "../../functions/unsaved-files.js";
import { interrupted, type Outcome } from "../../protocol/outcome.js";
import { finishCall, resultBytes, startCall, updateCall } from "./call-transitions.js";
import { fitReport, reportedCall, scriptOutcome, scriptReport } from "./script-outcome.js";
import type { RunningScript, TurnRecord } from "./turn-record.js";

/** A script's record lists this many calls at most, so that each change to it stays cheap. */
const MOST_RECENT = 200;

export function startScript(turn: TurnRecord, id: string): TurnRecord {
  const script = { recent: [], starting: [], earlier: { logs: [], calls: [] } };
  return updateCall(startCall(turn, id), id, { script });
}

export function markStarting(turn: TurnRecord, scriptId: string, callId: string): TurnRecord {
  const script = turn.calls[scriptId]?.script;
  if (!script) return turn;
  return updateCall(turn, scriptId, {
    script: { ...script, starting: [...script.starting, callId] },
  });
}

/** Adds one of a running script's calls, or replaces the one that has its id. */
export function putScriptCall(turn: TurnRecord, scriptId: string, call: CallView): TurnRecord {
  const script = turn.calls[scriptId]?.script;
  if (!script) return turn;
  const index = script.recent.findLastIndex((view) => view.invocationId === call.invocationId);
  const recent = index < 0 ? [...script.recent, call] : script.recent.with(index, call);
  const starting = script.starting.filter((id) => id !== call.invocationId);
  const next = { ...script, recent, starting };
  return updateCall(turn, scriptId, {
    script: recent.length > MOST_RECENT ? foldOlderCalls(next, resultBytes(turn)) : next,
  });
}

/** Notes the files that one of a running script's calls has returned. */
export function addScriptFiles(turn: TurnRecord, scriptId: string, outcome: Outcome): TurnRecord {
  const before = turn.calls[scriptId]?.returned ?? {};
  const files = [...(before.files ?? []), ...(outcome.files ?? [])];
  const returned = noteUnsaved({ ...before, files }, outcome.unsavedFiles ?? []);
  return updateCall(turn, scriptId, { returned });
}

function foldOlderCalls(script: RunningScript, bytes: number): RunningScript {
  const older = script.recent.slice(0, MOST_RECENT / 2).filter(({ status }) => isFinished(status));
  const calls = [...script.earlier.calls, ...older.map(reportedCall)];
  return {
    ...script,
    recent: script.recent.filter((view) => !older.includes(view)),
    earlier: fitReport({ ...script.earlier, calls }, bytes),
  };
}

/** For a page that is going away: each running script gets the outcome of one that ends here. */
export function interruptScripts(turn: TurnRecord): TurnRecord {
  let next = turn;
  for (const [id, { script }] of Object.entries(turn.calls)) {
    if (script)
      next = finishCall(next, id, scriptOutcome(interrupted(), scriptReport(script)), fitOutcome);
  }
  return next;
}

/** Counts one more of a running script's calls as one that can be undone. */
export function countUndoable(turn: TurnRecord, scriptId: string, name: string): TurnRecord {
  const script = turn.calls[scriptId]?.script;
  if (!script) return turn;
  const counts = new Map(Object.entries(script.earlier.undoable ?? {}));
  const undoable = Object.fromEntries(counts.set(name, (counts.get(name) ?? 0) + 1));
  return updateCall(turn, scriptId, {
    script: { ...script, earlier: { ...script.earlier, undoable } },
  });
}
