import { resultEvent } from "../calls/result-event.js";
import type { FunctionResult } from "../events.js";
import type { Invocation } from "../snapshot.js";
import { allCalls } from "./call-transitions.js";
import type { TurnRecord } from "./turn-record.js";

export type CallAnnouncement =
  | { event: "function:invoke"; payload: Invocation }
  | { event: "function:result"; payload: FunctionResult };

/**
 * For a page that begins to act on a turn. If no page of this tab has acted on it before, what
 * the turn has done so far is history, and no event tells of it.
 */
export function beginAnnouncing(turn: TurnRecord): TurnRecord {
  return turn.lastEvents ? turn : { ...turn, lastEvents: takeServerCallEvents(turn).lastEvents };
}

/** The events that are due for the calls of server tools, and `lastEvents` once they have fired. */
export function takeServerCallEvents(turn: TurnRecord): {
  events: CallAnnouncement[];
  lastEvents: NonNullable<TurnRecord["lastEvents"]>;
} {
  const { conversationId, lastEvents: before = {} } = turn;
  const events: CallAnnouncement[] = [];
  const fired: typeof before = {};

  for (const { id, name, arguments: args, outcome, isServerTool } of allCalls(turn)) {
    if (!isServerTool) continue;
    if (!before[id]) {
      const invocation = { invocationId: id, functionName: name, arguments: args, conversationId };
      events.push({ event: "function:invoke", payload: structuredClone(invocation) });
      fired[id] = "invoke";
    }
    if (outcome && before[id] !== "result") {
      const result = resultEvent(id, name, outcome);
      events.push({ event: "function:result", payload: structuredClone(result) });
      fired[id] = "result";
    }
  }
  return { events, lastEvents: events.length > 0 ? { ...before, ...fired } : before };
}
