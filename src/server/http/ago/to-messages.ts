import type { JsonObject } from "../../../base/json.js";
import type { ErrorBody } from "../../../protocol/errors.js";
import type { OutcomeStatus } from "../../../protocol/outcome.js";
import type { TurnStatus } from "../../../protocol/wire.js";
import { type Call, messageText, type Step, stepText, type Turn } from "../../turn/turn.js";

export const MESSAGE_STATUS: Record<TurnStatus, string> = {
  RUNNING: "IN_PROGRESS",
  WAITING: "WAITING_CLIENT",
  DONE: "DONE",
  CANCELED: "CANCELED",
  ERROR: "ERROR",
};

/** In lower case: the SDK also takes a call's status for its message's. */
const CALL_STATUS: Record<OutcomeStatus, string> = {
  success: "completed",
  error: "failed",
  cancelled: "canceled",
  unknown: "canceled",
};

/** Between the texts of two steps, which AGO shows as one message. */
export const PARAGRAPH = "\n\n";

/** AGO has no field for a turn's error, so that goes in the text. */
export function toContent(steps: Step[], error?: ErrorBody): string {
  return [...steps.map(stepText), error?.message].filter(Boolean).join(PARAGRAPH);
}

export function toToolCall({ id, name, arguments: args, runsOn, outcome }: Call): JsonObject {
  const status = outcome && CALL_STATUS[outcome.status];
  if (runsOn === "server")
    return { id, type: "status_message", tool_name: name, status: status ?? "running" };
  return {
    id,
    type: "client_function",
    tool_name: `client__${name}`,
    status: status ?? "waiting_input",
    function_name: name,
    arguments: args,
  };
}

/** The user's message and the answer, which has the turn's id. */
export function toMessages(turn: Turn): object[] {
  const created_at = new Date(turn.createdAt).toISOString();
  return [
    {
      id: `${turn.id}-user`,
      role: "user",
      content: messageText(turn),
      status: "DONE",
      created_at,
      hidden: turn.extra?.hidden,
    },
    {
      id: turn.id,
      role: "assistant",
      content: toContent(turn.steps, turn.error),
      status: MESSAGE_STATUS[turn.status],
      created_at,
      tool_call_data: turn.steps.flatMap(({ calls }) => calls.map(toToolCall)),
      feedback: turn.feedback && {
        ...turn.feedback,
        rating: turn.feedback.rating === "up" ? "positive" : "negative",
      },
    },
  ];
}
