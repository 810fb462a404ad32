import type { AgentError } from "../../protocol/errors.js";
import { runtimeIfLoaded } from "../load-runtime.js";
import type { Message, MessagePart } from "../snapshot.js";
import { errorOf } from "./failure.js";
import { contentOf, filesOf, statusOf, type TurnRecord } from "./turn-record.js";

// What hasn't changed keeps its identity, so that a UI draws only the rest again.
const messagesByTurn = new WeakMap<TurnRecord, Message[]>();

/** The user's message and, unless the turn is queued, the answer. */
export function toMessages(turn: TurnRecord): Message[] {
  const messages = messagesByTurn.get(turn) ?? [
    toUserMessage(turn),
    ...(statusOf(turn) === "QUEUED" ? [] : [toAnswer(turn)]),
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

export function toAnswer(turn: TurnRecord): Message {
  const { server } = turn;
  const status = statusOf(turn);
  const failure = turn.failure ?? server?.error;
  const parts = (server?.steps ?? []).flatMap((step) => [
    ...textParts(step.reasoning, "reasoning"),
    ...textParts(step.text),
    // Steps arrive through the runtime, so it has loaded whenever there are any.
    ...step.calls.flatMap((call) => runtimeIfLoaded()?.toCallPart(turn, call) ?? []),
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
    ...(status === "ERROR" && failure && { error: errorOf(failure) }),
  };
}

/** Why what this page last asked of the turn has failed, if it has. */
export function requestError(turn: TurnRecord): AgentError | undefined {
  return turn.regenerationFailure ? errorOf(turn.regenerationFailure) : toAnswer(turn).error;
}

function textParts(text: string | undefined, type: "text" | "reasoning" = "text"): MessagePart[] {
  return text ? [{ type, text }] : [];
}
