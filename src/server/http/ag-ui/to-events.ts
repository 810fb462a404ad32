import type { ErrorBody } from "../../../protocol/errors.js";
import { hasEnded } from "../../../protocol/wire.js";
import { type Call, FILE_NOT_SHOWN, openCalls, type Turn } from "../../turn/turn.js";
import type { TurnUpdate } from "../follow-turn.js";
import type { RunInput } from "./run-input.js";
import { messageId, type Transcript, toResult } from "./transcript.js";

const PROTOCOL_VERSION = "1.0";

/** The events of one run. A snapshot is AG-UI's only way to take text back. */
export async function* toEvents(
  { threadId, runId, protocolVersion }: RunInput,
  turn: Turn,
  transcript: Transcript,
  updates: AsyncIterable<TurnUpdate>,
): AsyncGenerator<object, void> {
  /** The ids of this turn's calls that the client knows of. */
  const announced = new Set<string>();
  for (const { toolCalls } of transcript.messages)
    for (const { id } of toolCalls ?? []) if (id.startsWith(turn.id)) announced.add(id);
  /** The id of the text message that has been started and not yet ended. */
  let writing: string | undefined;

  function* announce(
    { id: toolCallId, name, arguments: args }: Call,
    step: number,
  ): Generator<object> {
    if (announced.has(toolCallId)) return;
    announced.add(toolCallId);
    const parentMessageId = messageId(turn, step);
    yield { type: "TOOL_CALL_START", toolCallId, toolCallName: name, parentMessageId };
    yield { type: "TOOL_CALL_ARGS", toolCallId, delta: JSON.stringify(args) };
    yield { type: "TOOL_CALL_END", toolCallId };
  }

  function* finish(ended: Turn): Generator<object> {
    if (hasEnded(ended.status))
      for (const value of ended.warnings.filter(({ code }) => code === FILE_NOT_SHOWN))
        yield { type: "CUSTOM", name: "warning", value };
    if (ended.error) return yield runError(ended.error);
    const open = openCalls(ended);
    for (const call of open) yield* announce(call, ended.steps.length - 1);
    const outcome =
      ended.status === "CANCELED"
        ? { type: "cancelled" }
        : { type: "success", pendingToolCallIds: open.map(({ id }) => id) };
    // Clients older than 1.0 fail the whole run on either of these outcomes.
    yield { type: "RUN_FINISHED", threadId, runId, ...(protocolVersion && { outcome }) };
  }

  yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
  if (transcript.hasFragment) yield { type: "MESSAGES_SNAPSHOT", messages: transcript.messages };

  for await (const update of updates) {
    const next = update.type === "text" ? messageId(turn, update.step) : undefined;
    if (next !== writing) {
      if (writing) yield { type: "TEXT_MESSAGE_END", messageId: writing };
      if (next) yield { type: "TEXT_MESSAGE_START", messageId: next, role: "assistant" };
      writing = next;
    }
    switch (update.type) {
      case "text":
        yield { type: "TEXT_MESSAGE_CONTENT", messageId: writing, delta: update.text };
        break;
      case "discard":
        yield { type: "MESSAGES_SNAPSHOT", messages: transcript.before(update.step, update.turn) };
        break;
      case "call":
        yield* announce(update.call, update.step);
        if (update.call.outcome) {
          const { id, ...result } = toResult(update.call);
          yield { type: "TOOL_CALL_RESULT", messageId: id, role: "tool", ...result };
        }
        break;
      case "end":
        yield* finish(update.turn);
        break;
      case "lost":
        yield runError(update.error);
    }
  }
}

function runError({ code, message }: ErrorBody): object {
  return { type: "RUN_ERROR", code, message };
}
