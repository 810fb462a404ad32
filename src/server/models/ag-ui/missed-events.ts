import { type AgentEvent, type SnapshotMessage, textOf } from "./events.js";
import type { RunInput } from "./to-run-input.js";

/** What a run has streamed. */
interface Seen {
  texts: ReadonlyMap<string, string>;
  calls: ReadonlyMap<string, unknown>;
}

/**
 * What a run's last snapshot holds and its stream didn't, as the events that would have brought it.
 * LangGraph reports in this way whatever a node adds without streaming from a model.
 */
export function missedEvents(
  snapshot: SnapshotMessage[],
  input: RunInput,
  seen: Seen,
): AgentEvent[] {
  // An agent may give a message a new id when it stores it, so calls and texts are matched too.
  const sentIds = new Set(input.messages.map(({ id }) => id));
  const sentCalls = new Set(input.messages.map(({ toolCallId }) => toolCallId));
  const lastSent = snapshot.findLastIndex(
    ({ id, role, toolCallId }) =>
      role === "user" || sentIds.has(id) || (toolCallId && sentCalls.has(toolCallId)),
  );
  const streamed = [...seen.texts.values()].join("");

  return snapshot.slice(lastSent + 1).flatMap((message): AgentEvent[] => {
    const { id, role, toolCallId, error, subagentRunId } = message;
    const text = textOf(message.content);
    if (role === "tool" && toolCallId)
      return [{ type: "TOOL_CALL_RESULT", toolCallId, messageId: id, content: text, error }];
    if (role !== "assistant") return [];

    const events: AgentEvent[] = [];
    if (!seen.texts.has(id) && !streamed.includes(text))
      events.push({ type: "TEXT_MESSAGE_CHUNK", messageId: id, delta: text, subagentRunId });
    for (const call of message.toolCalls ?? []) {
      if (seen.calls.has(call.id) || sentCalls.has(call.id)) continue;
      events.push({
        type: "TOOL_CALL_CHUNK",
        toolCallId: call.id,
        toolCallName: call.function.name,
        parentMessageId: id,
        delta: call.function.arguments,
        subagentRunId,
      });
    }
    return events;
  });
}
