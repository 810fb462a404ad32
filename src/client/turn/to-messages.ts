import type { AgentError } from "../../protocol/errors.js";
import type { Parts } from "../services.js";
import type { Message } from "../snapshot.js";
import { errorOf } from "./failure.js";
import { contentOf, filesOf, statusOf, type TurnRecord } from "./turn-record.js";

// What hasn't changed keeps its identity, so that a UI draws only the rest again.
const messagesByTurn = new WeakMap<TurnRecord, Message[]>();

/** The user's message and, unless the turn is queued, the answer. */
export function toMessages(turn: TurnRecord, parts: Parts): Message[] {
  const messages = messagesByTurn.get(turn) ?? [
    toUserMessage(turn),
    ...(statusOf(turn) === "QUEUED" ? [] : [toAnswer(turn, parts)]),
  ];
  messagesByTurn.set(turn, messages);
  return messages;
}

function toUserMessage(turn: TurnRecord): Message {
  return {
    id: `${turn.turnId}-user`,
    conversationId: turn.conversationId,
    createdAt: turn.server?.createdAt ?? turn.createdAt,
    role: "user",
    content: turn.text,
    status: statusOf(turn) === "QUEUED" ? "QUEUED" : "DONE",
    parts: turn.text ? [{ type: "text", text: turn.text }, ...filesOf(turn)] : [...filesOf(turn)],
    ...(turn.uploadProgress !== undefined && { uploadProgress: turn.uploadProgress }),
    ...(turn.server?.unseenFiles && { unseenFiles: turn.server.unseenFiles }),
    ...(turn.unsent && { unsent: true }),
    ...(turn.unsent?.replaces && { replaces: `${turn.unsent.replaces}-user` }),
    ...(turn.server?.standing && {
      standingActions: turn.server.standing,
      undoableCalls: turn.server.undoableCalls,
    }),
  };
}

export function toAnswer(turn: TurnRecord, parts: Parts): Message {
  const { server } = turn;
  const status = statusOf(turn);
  const error = turnError(turn);
  return {
    id: turn.turnId,
    conversationId: turn.conversationId,
    createdAt: server?.createdAt ?? turn.createdAt,
    role: "assistant",
    content: contentOf(turn),
    status:
      status === "DONE" || status === "CANCELED" || status === "ERROR" ? status : "IN_PROGRESS",
    parts: [],
    // The server's word arrives through the runtime, so that has loaded whenever there is any.
    ...parts.runtime.loaded?.answerDetails(turn, parts),
    ...(error && { error }),
  };
}

/** Why what this page last asked of the turn has failed, if it has. */
export function requestError(turn: TurnRecord): AgentError | undefined {
  return turn.regenerationFailure ? errorOf(turn.regenerationFailure) : turnError(turn);
}

function turnError(turn: TurnRecord): AgentError | undefined {
  const failure = turn.failure ?? turn.server?.error;
  return statusOf(turn) === "ERROR" && failure ? errorOf(failure) : undefined;
}
