import type { AgentError } from "../../protocol/errors.js";
import type { Parts } from "../services.js";
import type { Message, MessagePart } from "../snapshot.js";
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
    parts: [...textParts(turn.text), ...filesOf(turn)],
    ...(turn.uploadProgress !== undefined && { uploadProgress: turn.uploadProgress }),
    ...(turn.server?.unseenFiles && { unseenFiles: turn.server.unseenFiles }),
    ...(turn.unsent && { unsent: true }),
    ...(turn.server?.standing && { standingActions: turn.server.standing }),
  };
}

export function toAnswer(turn: TurnRecord, { runtime }: Parts): Message {
  const { server } = turn;
  const status = statusOf(turn);
  const error = turnError(turn);
  const parts = (server?.steps ?? []).flatMap((step) => [
    ...textParts(step.reasoning, "reasoning"),
    ...textParts(step.text),
    // Steps arrive through the runtime, so it has loaded whenever there are any.
    ...step.calls.flatMap((call) => runtime.loaded?.toCallPart(turn, call) ?? []),
  ]);
  // After a stop or a failure, what was half written will never be finished.
  const preview = status === "RUNNING" ? turn.preview : undefined;
  return {
    id: turn.turnId,
    conversationId: turn.conversationId,
    createdAt: server?.createdAt ?? turn.createdAt,
    role: "assistant",
    content: contentOf(turn),
    status:
      status === "DONE" || status === "CANCELED" || status === "ERROR" ? status : "IN_PROGRESS",
    parts: [
      ...parts,
      ...textParts(preview?.reasoning, "reasoning"),
      ...textParts(turn.draft),
      ...(preview?.calls.map(({ part }) => part) ?? []),
    ],
    ...(server?.warnings.some(({ code }) => code === "answer_cut") && { truncated: true }),
    ...(server?.feedback && { feedback: server.feedback }),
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

function textParts(text: string | undefined, type: "text" | "reasoning" = "text"): MessagePart[] {
  return text ? [{ type, text }] : [];
}
