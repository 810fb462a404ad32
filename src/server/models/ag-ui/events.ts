// The AG-UI events that bear on the chat, as `@ag-ui/core` 1.0 defines them. Python's SDK may write
// null for a field that is absent, so every optional field takes that too.
import { createParser } from "eventsource-parser";
import { z } from "zod";
import { isObject } from "../../../base/json.js";
import { discardRest } from "../discard-rest.js";
import { ModelError } from "../model.js";

/** One event may be a snapshot of the whole thread. */
const MOST_EVENT_CHARACTERS = 16_000_000;

const text = z.string();
const maybeText = text.nullish();
const count = z.number().nullish();
const metadata = z.record(text, z.unknown()).nullish();
const content = z.union([text, z.array(z.object({ type: text, text: maybeText }))]);

const snapshotMessage = z.object({
  id: text,
  role: text,
  content: content.nullish().catch(undefined),
  subagentRunId: maybeText,
  toolCalls: z
    .array(z.object({ id: text, function: z.object({ name: text, arguments: text }) }))
    .nullish(),
  toolCallId: maybeText,
  error: maybeText,
});

const interrupt = z.object({
  id: text,
  reason: maybeText,
  message: maybeText,
  toolCallId: maybeText,
  responseSchema: z.record(text, z.unknown()).nullish(),
});

function event<const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), subagentRunId: maybeText, ...shape });
}

const agentEvent = z.discriminatedUnion("type", [
  event("TEXT_MESSAGE_START", { messageId: text, role: maybeText }),
  event("TEXT_MESSAGE_CONTENT", { messageId: text, delta: text }),
  event("TEXT_MESSAGE_CHUNK", { messageId: maybeText, role: maybeText, delta: maybeText }),
  event("REASONING_MESSAGE_START", { messageId: text }),
  event("REASONING_MESSAGE_CONTENT", { messageId: text, delta: text }),
  event("REASONING_MESSAGE_CHUNK", { messageId: maybeText, delta: maybeText }),
  event("REASONING_ENCRYPTED_VALUE", { subtype: text, entityId: text, encryptedValue: text }),
  event("TOOL_CALL_START", { toolCallId: text, toolCallName: text, parentMessageId: maybeText }),
  event("TOOL_CALL_ARGS", { toolCallId: text, delta: text }),
  event("TOOL_CALL_END", { toolCallId: text }),
  event("TOOL_CALL_CHUNK", {
    toolCallId: maybeText,
    toolCallName: maybeText,
    parentMessageId: maybeText,
    delta: maybeText,
  }),
  event("TOOL_CALL_RESULT", {
    toolCallId: text,
    messageId: maybeText,
    content,
    metadata,
    // These two are a tool message's. They come from a snapshot, or from the event that follows.
    error: maybeText.catch(undefined),
    encryptedValue: maybeText,
  }),
  event("MESSAGES_SNAPSHOT", { messages: z.array(snapshotMessage) }),
  event("RUN_ERROR", { code: maybeText.catch(undefined) }),
  event("RUN_FINISHED", {
    metadata,
    outcome: z
      .object({
        type: text,
        interrupts: z.array(interrupt).nullish(),
        pendingToolCallIds: z.array(text).nullish(),
      })
      .nullish(),
    // A run isn't failed over its token counts. They are then estimated.
    usage: z
      .array(z.object({ inputTokens: count, cachedInputTokens: count, outputTokens: count }))
      .nullish()
      .catch(undefined),
  }),
]);

const TYPES = new Set<unknown>(agentEvent.options.map(({ shape }) => shape.type.value));

export type AgentEvent = z.infer<typeof agentEvent>;
export type EventOf<Type extends AgentEvent["type"]> = Extract<AgentEvent, { type: Type }>;
export type SnapshotMessage = z.infer<typeof snapshotMessage>;
export type AgentInterrupt = z.infer<typeof interrupt>;

/** The message is for the log, so `problem` quotes nothing that the agent sent. */
export function malformed(problem: string): ModelError {
  return new ModelError("unavailable", `The agent's stream is not valid AG-UI: ${problem}.`);
}

/** A message's text. Other media are only named. */
export function textOf(value: SnapshotMessage["content"]): string {
  if (!Array.isArray(value)) return value ?? "";
  return value.map((part) => part.text ?? `(${part.type} left out)`).join("\n");
}

/** The stream's events, without those of state, steps and activity, or of types yet to come. */
export async function* readEvents(
  body: ReadableStream<Uint8Array>,
  onActivity: () => void,
): AsyncGenerator<AgentEvent, void> {
  const arrived: string[] = [];
  const parser = createParser({
    maxBufferSize: MOST_EVENT_CHARACTERS,
    onEvent: ({ data }) => arrived.push(data),
    onError({ type }) {
      if (type === "max-buffer-size-exceeded")
        throw malformed(`an event has over ${MOST_EVENT_CHARACTERS} characters`);
    },
  });
  const decoder = new TextDecoder();
  try {
    for await (const bytes of body.values({ preventCancel: true })) {
      // Any bytes are a sign of life, such as the comments that keep a slow tool's stream open.
      onActivity();
      parser.feed(decoder.decode(bytes, { stream: true }));
      for (const data of arrived.splice(0)) {
        const parsed = data ? parseEvent(data) : undefined;
        if (parsed) yield parsed;
      }
    }
  } finally {
    void discardRest(body);
  }
}

function parseEvent(data: string): AgentEvent | undefined {
  let value: unknown;
  try {
    value = JSON.parse(data);
  } catch {
    throw malformed("an event is not JSON");
  }
  if (!isObject(value) || typeof value.type !== "string") throw malformed("an event has no type");
  if (!TYPES.has(value.type)) return undefined;
  const parsed = agentEvent.safeParse(value);
  if (parsed.success) return parsed.data;
  throw malformed(`${value.type} has a bad "${String(parsed.error.issues[0]?.path[0])}"`);
}
