// While a step waits for a person, its page tells the server which calls haven't started. That is
// a promise: whoever ends the turn from elsewhere will tell the user and the model that they never
// ran. So such a call starts only after the server has accepted a report that takes the promise back.

import type { CallProgress, ProgressReport } from "../../protocol/wire.js";
import type { Parts } from "../services.js";
import { openCalls, resultBytes } from "./call-transitions.js";
import { type LocalCall, latestCalls, type TurnRecord } from "./turn-record.js";

/** A script waits for a person if one of its calls does, and none is running or about to. */
function isHeld({ phase, script }: LocalCall): boolean {
  if (!script) return phase === "awaiting-approval";
  const has = (status: string): boolean => script.recent.some((call) => call.status === status);
  return has("awaiting-approval") && !has("running") && script.starting.length === 0;
}

export function waitsForPerson(turn: TurnRecord): boolean {
  return openCalls(turn).some(({ id }) => turn.calls[id] && isHeld(turn.calls[id]));
}

/** Where each of the page's open calls stands. */
export function callProgress(turn: TurnRecord, parts: Parts): ProgressReport["calls"] {
  const isWaiting = waitsForPerson(turn);
  const progress: ProgressReport["calls"] = {};
  for (const { id, runsOn } of openCalls(turn)) {
    const call = turn.calls[id];
    if (runsOn !== "page" || !call) continue;
    if (call.phase !== "queued") {
      const state = isHeld(call) ? "awaiting-approval" : "running";
      const script =
        call.script && parts.scripts.loaded?.reportSoFar(call.script, resultBytes(turn));
      progress[id] = { state, script, arguments: state === "running" ? call.arguments : undefined };
    } else if (isWaiting) {
      // A promise costs a request to take back, which only a person's wait is long enough to hide.
      progress[id] = { state: "queued" };
    }
  }
  return progress;
}

export function isPromise(progress: CallProgress | undefined): boolean {
  return progress !== undefined && progress.state !== "running";
}

/** Notes a report before it is sent, since it may arrive even if no answer does. */
export function beginReport(turn: TurnRecord, calls: ProgressReport["calls"]): TurnRecord {
  const sequence = Math.max(turn.report?.sequence ?? 0, turn.server?.reported ?? 0) + 1;
  const promises = Object.keys(calls).filter((id) => isPromise(calls[id]));
  const promised = [...new Set([...(turn.report?.promised ?? []), ...promises])];
  return { ...turn, report: { sequence, promised } };
}

/** Whether the server has, or may yet get, this tab's word that the call isn't running. */
export function isPromised(turn: TurnRecord, id: string): boolean {
  if (turn.report?.promised.includes(id)) return true;
  return isPromise(latestCalls(turn).find((call) => call.id === id)?.progress);
}
