import type { Message, MessagePart } from "../client/snapshot.js";
import { toCallPart } from "../client/turn/call-part.js";
import { contentOf, newRecord } from "../client/turn/turn-record.js";
import { AgentError } from "../protocol/errors.js";
import { sourcesOf } from "../protocol/sources.js";
import type { WireTurn } from "../protocol/wire.js";
import { toWire, type WireOptions } from "./http/native/to-wire.js";
import type { Turn } from "./turn/turn.js";

/** The user's message and the answer. It stands for `client/turn/to-messages.ts`, which would bring the whole client along. */
export function turnMessages(stored: Turn, options: WireOptions): [Message, Message] {
  // A copy, since streams may still be sending the turn.
  const turn: WireTurn = JSON.parse(JSON.stringify(toWire(stored, 0, options)));
  const status =
    turn.status === "RUNNING" || turn.status === "WAITING" ? "IN_PROGRESS" : turn.status;
  const { id, conversationId, createdAt, text, files = [], standing, feedback, error } = turn;
  const record = newRecord({ turnId: id, conversationId, text, server: turn }, createdAt);
  const question: Message = {
    id: `${id}-user`,
    conversationId,
    createdAt,
    role: "user",
    content: text,
    status: "DONE",
    parts: [...textParts("text", text), ...files],
    ...(standing && { standingActions: standing }),
  };
  const answer: Message = {
    id,
    conversationId,
    createdAt,
    role: "assistant",
    content: contentOf(record),
    status,
    parts: turn.steps.flatMap((step) => [
      ...textParts("reasoning", step.reasoning),
      ...textParts("text", step.text),
      ...step.calls.map((call) => toCallPart(record, call)),
    ]),
    ...(turn.warnings.some(({ code }) => code === "answer_cut") && { truncated: true }),
    ...sourcesOf(turn.steps),
    ...(feedback && { feedback }),
    ...(error && { error: new AgentError(error) }),
  };
  return [question, answer];
}

function textParts(type: "text" | "reasoning", text: string | undefined): MessagePart[] {
  return text ? [{ type, text }] : [];
}
