// What happens to a turn's calls in the page that acts on it, as pure functions.

import { fitTexts } from "../../functions/fit-texts.js";
import { DEFAULT_RESULT_BYTES } from "../../protocol/limits.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { WireAnswer, WireCall } from "../../protocol/wire.js";
import { type LocalCall, latestCalls, type TurnRecord } from "./turn-record.js";

/** The calls of all the turn's steps. */
export function allCalls({ server }: TurnRecord): WireCall[] {
  return server?.steps.flatMap(({ calls }) => calls) ?? [];
}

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
export function finishCall(
  turn: TurnRecord,
  id: string,
  ending: Outcome,
  fit = fitTexts,
): TurnRecord {
  if (turn.calls[id]?.phase === "finished" || turn.results[id]) return turn;
  const outcome = { ...ending, ...turn.calls[id]?.returned };
  return {
    ...updateCall(turn, id, { phase: "finished", outcome, claim: undefined, script: undefined }),
    results: { ...turn.results, [id]: fit(outcome, resultBytes(turn)) },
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
export function shrinkResults(turn: TurnRecord, fit: typeof fitTexts): TurnRecord {
  const told = dropWholeResults(turn);
  if (told !== turn) return told;
  const entries = Object.entries(turn.results);
  const largest = Math.max(...entries.map(([, outcome]) => JSON.stringify(outcome).length));
  if (largest < 2_000) return turn;
  const shrunk = entries.map(([id, outcome]) => [id, fit(outcome, Math.floor(largest / 4))]);
  const results = Object.fromEntries(shrunk);
  const isSmaller = JSON.stringify(results).length < JSON.stringify(turn.results).length;
  return isSmaller ? { ...turn, results } : turn;
}
