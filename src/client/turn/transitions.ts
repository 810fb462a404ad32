// The life of a turn in a page, as pure functions from one record to the next. What the server's
// word does to it is in `receive.ts`, and what happens to its calls in `call-transitions.ts`.
import { type Failure, isOver, type TurnRecord } from "./turn-record.js";

/** Makes this page the one that acts. `latestVersion` is the highest that any tab has given it. */
export function takeOver(turn: TurnRecord, latestVersion: number): TurnRecord {
  return {
    ...turn,
    role: "acting",
    inTouch: false,
    handedOver: false,
    version: Math.max(turn.version, latestVersion) + 1,
    announced: { ...turn.announced, resultsDue: Object.keys(turn.results) },
  };
}

export function leaveQueue(turn: TurnRecord): TurnRecord {
  return turn.queued ? { ...turn, queued: false } : turn;
}

export function stop(turn: TurnRecord): TurnRecord {
  return turn.stop || turn.failure || isOver(turn) ? turn : { ...turn, stop: true };
}

/** This page can't take the turn any further. */
export function giveUp(turn: TurnRecord, failure: Failure): TurnRecord {
  return turn.failure || isOver(turn) ? turn : { ...turn, failure, notice: undefined };
}

/** This page is done with the turn. It keeps its results, in case the turn is continued. */
export function finish(turn: TurnRecord): TurnRecord {
  const { server, failure } = turn;
  // However a regeneration went, the turn has an answer, so it is the request that has failed.
  const hasAnswer = turn.regenerate && server?.status !== "RUNNING";
  return {
    ...turn,
    failure: hasAnswer && server ? undefined : failure,
    regenerationFailure: hasAnswer ? (failure ?? server?.regeneration?.error) : undefined,
    regenerate: undefined,
    role: "watching",
    queued: false,
    retry: undefined,
    notice: undefined,
    version: turn.version + 1,
  };
}

/** The page is going away. What it has claimed and not started is free for the next page. */
export function handOver(turn: TurnRecord): TurnRecord {
  const unstarted = Object.values(turn.calls).flatMap(({ claim }) => claim ?? []);
  return {
    ...turn,
    released: [...turn.released, ...unstarted],
    handedOver: true,
    version: turn.version + 1,
  };
}
