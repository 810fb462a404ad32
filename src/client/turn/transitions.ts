// The life of a turn in a page, as pure functions from one record to the next. What happens to its
// calls is in `call-transitions.ts`, which loads with the first message.
import { hasEnded, type TurnEvent, type WireTurn } from "../../protocol/wire.js";
import { type Failure, isOver, type TurnRecord } from "./turn-record.js";

/** Takes in an event. It may come twice, late or from two streams, and then changes nothing. */
export function receive(turn: TurnRecord, event: TurnEvent): TurnRecord {
  if (event.type === "turn") return receiveState(turn, event.turn);

  const { server, draft } = turn;
  if (!server || hasEnded(server.status) || event.attempt !== server.attempt) return turn;
  const alreadyKnown = draft.length - event.offset;
  if (alreadyKnown < 0 || alreadyKnown >= event.text.length) return turn;
  return { ...turn, draft: draft + event.text.slice(alreadyKnown), notice: undefined };
}

function receiveState(turn: TurnRecord, wire: WireTurn): TurnRecord {
  const before = turn.server;
  if (before && wire.revision <= before.revision) return turn;
  const steps = [...(before?.steps.slice(0, wire.from) ?? []), ...wire.steps];
  const isSameAttempt = wire.attempt === before?.attempt && !hasEnded(wire.status);
  const next = dropAcknowledged({
    ...turn,
    // A turn that was kept while its user was signed out has lost its words.
    text: turn.text || wire.text,
    server: { ...wire, from: 0, steps },
    draft: isSameAttempt ? turn.draft : "",
    // Trying a model step again is no sign of life, so the notice stays until a step is written.
    notice:
      wire.status === "RUNNING" && steps.length === before?.steps.length ? turn.notice : undefined,
  });
  // A turn that this page has let go of is whatever the server says next.
  if (turn.role === "watching") return { ...next, failure: undefined, stop: undefined };
  const hasEndedOtherwise = wire.status === "DONE" || wire.status === "CANCELED";
  return hasEndedOtherwise ? { ...next, failure: undefined } : next;
}

/** Leaves in the outbox only what the server's word shows to be still missing. */
function dropAcknowledged(turn: TurnRecord & { server: WireTurn }): TurnRecord {
  const { server, retry, report } = turn;
  const calls = new Map(server.steps.flatMap((step) => step.calls).map((call) => [call.id, call]));
  return {
    ...turn,
    unsent: undefined,
    retry: retry !== undefined && server.revision > retry ? undefined : retry,
    report: report && (server.reported ?? 0) >= report.sequence ? undefined : report,
    results: keep(turn.results, (id) => calls.get(id)?.state !== "finished"),
    answers: keep(turn.answers, (id, { round }) => {
      const call = calls.get(id);
      if (!call) return true;
      return call.state === "awaiting-approval" && (call.approval?.round ?? 0) <= round;
    }),
  };
}

/** The same object if every entry passes. */
function keep<Value>(
  entries: Record<string, Value>,
  passes: (key: string, value: Value) => boolean,
): Record<string, Value> {
  const kept = Object.entries(entries).filter(([key, value]) => passes(key, value));
  return kept.length === Object.keys(entries).length ? entries : Object.fromEntries(kept);
}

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

/** Takes a failed turn up again from where it is. Nothing that it has done is done again. */
export function continueFailed(turn: TurnRecord): TurnRecord {
  const retry = turn.server?.status === "ERROR" ? turn.server.revision : undefined;
  return { ...turn, retry, failure: undefined, stop: undefined, silent: undefined };
}

/** This page is done with the turn. It keeps its results, in case the turn is continued. */
export function finish(turn: TurnRecord): TurnRecord {
  return {
    ...turn,
    role: "watching",
    queued: false,
    retry: undefined,
    notice: undefined,
    version: turn.version + 1,
  };
}

/** The turn has turned out to be another tab's, and so has all that the outbox held of it. */
export function concede(turn: TurnRecord): TurnRecord {
  return { ...turn, role: "watching", queued: false, retry: undefined, results: {}, answers: {} };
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
