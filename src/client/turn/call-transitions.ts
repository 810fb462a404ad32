// What happens to a turn's calls in the page that acts on it, as pure functions.

import { type CallView, isFinished } from "../../functions/call-view.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { noteUnsaved } from "../../functions/unsaved-files.js";
import { DEFAULT_RESULT_BYTES } from "../../protocol/limits.js";
import { interrupted, type Outcome } from "../../protocol/outcome.js";
import type { WireAnswer, WireCall } from "../../protocol/wire.js";
import { fitReport, reportedCall, scriptOutcome, scriptReport } from "./script-outcome.js";
import { type LocalCall, latestCalls, type ScriptCalls, type TurnRecord } from "./turn-record.js";

/** A script's record lists this many calls at most, so that each change to it stays cheap. */
const MOST_RECENT = 200;

/** The calls that wait for this page: its own functions, and server tools that need an answer. */
export function openCalls(turn: TurnRecord): WireCall[] {
  if (turn.server?.status !== "WAITING") return [];
  return latestCalls(turn).filter(
    ({ id, state, runsOn }) =>
      state === (runsOn === "page" ? "pending" : "awaiting-approval") &&
      !turn.results[id] &&
      !turn.answers[id],
  );
}

export function resultBytes(turn: TurnRecord): number {
  return turn.server?.resultBytes ?? DEFAULT_RESULT_BYTES;
}

/** Nothing changes a call once it has finished. */
export function updateCall(turn: TurnRecord, id: string, change: Partial<LocalCall>): TurnRecord {
  const call = turn.calls[id] ?? { phase: "queued" };
  if (call.phase === "finished") return turn;
  return { ...turn, calls: { ...turn.calls, [id]: { ...call, ...change } } };
}

/** From here on the call may have taken effect, so no other page may have its claim. */
export function startCall(turn: TurnRecord, id: string): TurnRecord {
  return updateCall(turn, id, { phase: "running", claim: undefined });
}

/** The first outcome wins. */
export function finishCall(turn: TurnRecord, id: string, ending: Outcome): TurnRecord {
  if (turn.calls[id]?.phase === "finished" || turn.results[id]) return turn;
  const outcome = { ...ending, ...turn.calls[id]?.returned };
  return {
    ...updateCall(turn, id, { phase: "finished", outcome, claim: undefined, script: undefined }),
    results: { ...turn.results, [id]: fitOutcome(outcome, resultBytes(turn)) },
    announced: { ...turn.announced, resultsDue: [...turn.announced.resultsDue, id] },
  };
}

/** Notes what a person said to a server tool's call. */
export function answerCall(turn: TurnRecord, id: string, answer: WireAnswer): TurnRecord {
  return { ...turn, answers: { ...turn.answers, [id]: answer } };
}

/** For a request that is too large: only what `toModelOutput` gave is sent, and cards get that too. */
export function dropWholeResults(turn: TurnRecord): TurnRecord {
  const entries = Object.entries(turn.results);
  if (entries.every(([, { modelOutput }]) => modelOutput === undefined)) return turn;
  const told = entries.map(([id, { modelOutput, ...outcome }]) => [
    id,
    modelOutput === undefined ? outcome : { ...outcome, result: modelOutput },
  ]);
  return { ...turn, results: Object.fromEntries(told) };
}

/** Cuts the results to a quarter, for a proxy that refuses them. At some size it stops applying. */
export function shrinkResults(turn: TurnRecord): TurnRecord {
  const told = dropWholeResults(turn);
  if (told !== turn) return told;
  const entries = Object.entries(turn.results);
  const largest = Math.max(...entries.map(([, outcome]) => JSON.stringify(outcome).length));
  if (largest < 2_000) return turn;
  const shrunk = entries.map(([id, outcome]) => [id, fitOutcome(outcome, Math.floor(largest / 4))]);
  const results = Object.fromEntries(shrunk);
  const isSmaller = JSON.stringify(results).length < JSON.stringify(turn.results).length;
  return isSmaller ? { ...turn, results } : turn;
}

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

function foldOlderCalls(script: ScriptCalls, bytes: number): ScriptCalls {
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
    if (script) next = finishCall(next, id, scriptOutcome(interrupted(), scriptReport(script)));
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
