// How the server's word changes a turn's record, as pure functions.
import { hasEnded, type TurnEvent, type WireTurn } from "../../protocol/wire.js";
import { allCalls } from "./call-transitions.js";
import { addText, addToPreview } from "./preview.js";
import { newRecord, type TurnRecord } from "./turn-record.js";

/** The record of a turn that this page knows only from the server, with all its steps. */
export function fromServer(server: WireTurn): TurnRecord {
  const { id: turnId, conversationId, text, createdAt } = server;
  return newRecord({ turnId, conversationId, text, server }, createdAt);
}

/** Takes in an event. It may come twice, late or from two streams, and then changes nothing. */
export function receive(turn: TurnRecord, event: TurnEvent): TurnRecord {
  if (event.type === "turn") return receiveState(turn, event.turn);

  const { server } = turn;
  if (!server || hasEnded(server.status) || event.attempt !== server.attempt) return turn;
  const draft = event.type === "text" ? addText(turn.draft, event) : turn.draft;
  const isPreview = event.type === "reasoning" || event.type === "call";
  const preview = isPreview ? addToPreview(turn.preview, event) : turn.preview;
  if (draft === turn.draft && preview === turn.preview) return turn;
  return { ...turn, draft, preview, notice: undefined };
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
    preview: isSameAttempt ? turn.preview : undefined,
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
  const calls = new Map(allCalls(turn).map((call) => [call.id, call]));
  // Feedback raises an answer's revision too, and says nothing of a request to write it again.
  const reached = turn.regenerate ? (server.regeneration?.revision ?? 0) : server.revision;
  return {
    ...turn,
    unsent: undefined,
    retry: retry !== undefined && reached > retry ? undefined : retry,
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
