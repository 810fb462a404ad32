import type { JsonObject } from "../../../base/json.js";
import type { FilePart } from "../../../protocol/files.js";
import type { OutcomeStatus } from "../../../protocol/outcome.js";
import type { TurnStatus } from "../../../protocol/wire.js";
import {
  type Call,
  FILE_NOT_SHOWN,
  messageFiles,
  messageText,
  type Step,
  stepText,
  type Turn,
} from "../../turn/turn.js";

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

export function toContent(steps: Step[]): string {
  return steps.map(stepText).filter(Boolean).join(PARAGRAPH);
}

/** AGO has no field for a turn's error or a file that the model can't see, so those go in the text. */
export function toWholeContent({ steps, warnings, error }: Turn): string {
  const notes = warnings.filter(({ code }) => code === FILE_NOT_SHOWN);
  return [toContent(steps), ...notes.map(({ message }) => message), error?.message]
    .filter(Boolean)
    .join(PARAGRAPH);
}

/** Without `file_url`: the SDK would load it with no header, so the address alone would be the key. */
function toAttachment({ id, name, mediaType, size }: FilePart): object {
  return { id, name, content_type: mediaType, file_size: size, is_safe_image: false };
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
      attachments: messageFiles(turn).map(toAttachment),
    },
    {
      id: turn.id,
      role: "assistant",
      content: toWholeContent(turn),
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
