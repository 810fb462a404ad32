import type { Warning } from "../../protocol/wire.js";
import { resultEvent } from "../calls/result-event.js";
import type { MessageChunk } from "../events.js";
import { allCalls } from "./call-transitions.js";
import { type CallAnnouncement, takeServerCallEvents } from "./server-call-events.js";
import { contentOf, type TurnRecord } from "./turn-record.js";

export type Announcement =
  | { event: "message:chunk" | "message:reset"; payload: MessageChunk }
  | CallAnnouncement
  | { event: "warning"; payload: Warning };

/**
 * What the app's listeners haven't been told yet, and the record once they have. A result is
 * announced when the server has it, or with `atEnd` when it is clear that the server never will.
 */
export function takeAnnouncements(
  turn: TurnRecord,
  atEnd: boolean,
): { turn: TurnRecord; announcements: Announcement[] } {
  const { announced, server } = turn;
  const { events, lastEvents } = takeServerCallEvents(turn);
  const announcements: Announcement[] = [...events];

  const resultsDue = announced.resultsDue.filter((id) => {
    const call = allCalls(turn).find((other) => other.id === id);
    if (!call || (call.state !== "finished" && !atEnd)) return true;
    const outcome = turn.calls[id]?.outcome ?? call.outcome ?? turn.results[id];
    // A script's own calls were announced as they ended, and a server tool's is among `events`.
    if (outcome && call.name !== "script" && !call.isServerTool)
      announcements.push({
        event: "function:result",
        payload: resultEvent(id, call.name, outcome),
      });
    return false;
  });

  const warnings = server?.warnings ?? [];
  for (const payload of warnings.slice(announced.warnings))
    announcements.push({ event: "warning", payload });

  const text = contentOf(turn);
  const ids = { messageId: turn.turnId, conversationId: turn.conversationId };
  if (!text.startsWith(announced.text)) {
    announcements.push({ event: "message:reset", payload: { ...ids, content: text } });
  } else if (text !== announced.text) {
    const content = text.slice(announced.text.length);
    announcements.push({ event: "message:chunk", payload: { ...ids, content } });
  }

  if (announcements.length === 0 && resultsDue.length === announced.resultsDue.length)
    return { turn, announcements };
  return {
    turn: { ...turn, lastEvents, announced: { text, warnings: warnings.length, resultsDue } },
    announcements,
  };
}
