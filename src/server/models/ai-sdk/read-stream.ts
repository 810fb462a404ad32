import { pacer } from "../../base/pacer.js";
import { discardRest } from "../discard-rest.js";
import { toFinish } from "../finish-reason.js";
import type {
  ModelReply,
  ModelRequest,
  ProviderData,
  RawCallPart,
  ReasoningPart,
  TextPart,
} from "../model.js";
import { ThinkTagReader } from "../think-tag-reader.js";
import type { Dialect } from "./dialect.js";

/** The stream parts that we read, which are the same in v3 and v4. Others are passed over. */
export type StreamPart = { providerMetadata?: ProviderData; providerExecuted?: boolean } & (
  | { type: `${"text" | "reasoning"}-${"start" | "delta" | "end"}`; id: string; delta?: string }
  | { type: "tool-input-start"; id: string; toolName: string }
  | { type: "tool-input-delta"; id: string; delta: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input: string }
  | { type: "error"; error: unknown }
  | Finish
);

interface Finish {
  type: "finish";
  finishReason: { unified: string; raw?: string };
  usage?: { inputTokens: { total?: number; cacheRead?: number }; outputTokens: { total?: number } };
}

export async function readStream(
  stream: ReadableStream<StreamPart>,
  { signal, onText, onReasoning, onCall, onActivity }: ModelRequest,
  { hasThinkTags }: Dialect,
): Promise<ModelReply> {
  const parts: ModelReply["parts"] = [];
  const blocks = new Map<string, TextPart | ReasoningPart>();
  const openCalls = new Map<string, RawCallPart>();
  const streamedInput = new Set<RawCallPart>();
  const calls: RawCallPart[] = [];
  let lastReasoning: ReasoningPart | undefined;
  let finish: Finish | undefined;

  function add<T extends ModelReply["parts"][number]>(part: T): T {
    parts.push(part);
    return part;
  }

  function addText(block: TextPart | ReasoningPart, delta: string): void {
    if (!delta) return;
    block.text += delta;
    if (block.type === "text") onText(delta);
    else {
      const startsParagraph = lastReasoning && lastReasoning !== block;
      onReasoning?.(startsParagraph ? `\n\n${delta}` : delta);
      lastReasoning = block;
    }
  }

  function startCall(name: string): RawCallPart {
    const call = add<RawCallPart>({ type: "call", name, arguments: "" });
    calls.push(call);
    reportCall(call);
    return call;
  }

  function reportCall(call: RawCallPart): void {
    onCall?.(calls.lastIndexOf(call), call);
  }

  const thinkTags = hasThinkTags ? new ThinkTagReader(onReasoning) : undefined;

  // A proxy that buffers gives a whole answer at once, and the adapter checks each of its events.
  const pace = pacer();
  for await (const event of stream.values({ preventCancel: true })) {
    await pace();
    signal.throwIfAborted();
    onActivity();
    if (event.type === "finish") {
      finish = event;
      break;
    }

    switch (event.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = event.type.startsWith("text") ? "text" : "reasoning";
        const key = `${type} ${event.id}`;
        const open = event.type.endsWith("start") ? undefined : blocks.get(key);
        const block = open ?? add<TextPart | ReasoningPart>({ type, text: "" });
        blocks.set(key, block);
        const delta = event.delta ?? "";
        addText(block, type === "text" && thinkTags ? thinkTags.read(delta) : delta);
        addProviderData(block, event.providerMetadata);
        break;
      }
      case "tool-input-start":
        // Kept from the start, since a call that is cut at the token limit may never be completed.
        if (event.providerExecuted) break;
        openCalls.set(event.id, startCall(event.toolName));
        break;
      case "tool-input-delta": {
        const call = openCalls.get(event.id);
        if (!call) break;
        call.arguments += event.delta;
        if (event.delta) streamedInput.add(call);
        reportCall(call);
        break;
      }
      case "tool-call": {
        if (event.providerExecuted) break;
        const open = openCalls.get(event.toolCallId);
        const call = open ?? startCall(event.toolName);
        openCalls.delete(event.toolCallId);
        // Adapters write `{}` where no input came. Left blank, a call cut after its name shows as cut.
        if (!open || streamedInput.has(call) || event.input !== "{}") call.arguments = event.input;
        addProviderData(call, event.providerMetadata);
        reportCall(call);
        break;
      }
      case "error":
        throw event.error;
    }
  }
  void discardRest(stream);

  if (thinkTags) {
    const lastText = parts.findLast((part) => part.type === "text");
    if (lastText) addText(lastText, thinkTags.end());
    if (thinkTags.reasoning) parts.unshift({ type: "reasoning", text: thinkTags.reasoning });
  }

  const reply: ModelReply = {
    parts: parts.filter((part) => part.type === "call" || part.text || part.providerData),
    finish: readFinish(finish),
    usage: toUsage(finish),
  };
  // OpenAI refuses reasoning that goes back without the item that it led to.
  while (reply.finish === "length" && reply.parts.at(-1)?.type === "reasoning") reply.parts.pop();
  return reply;
}

/** A signature or an item id can come with any of a block's events. */
function addProviderData(part: { providerData?: ProviderData }, data?: ProviderData): void {
  for (const [vendor, fields] of Object.entries(data ?? {})) {
    part.providerData ??= {};
    part.providerData[vendor] = { ...part.providerData[vendor], ...fields };
  }
}

function readFinish(finish: Finish | undefined): ModelReply["finish"] {
  const { unified = "other", raw } = finish?.finishReason ?? {};
  if (unified === "error") return toFinish(unified);
  // "other" is a reason that the adapter doesn't know, or none at all if the stream was cut.
  return toFinish(unified === "other" ? raw : unified);
}

function toUsage(finish: Finish | undefined): ModelReply["usage"] {
  const { inputTokens, outputTokens } = finish?.usage ?? {};
  if (inputTokens?.total === undefined) return undefined;
  return {
    inputTokens: inputTokens.total,
    cachedInputTokens: inputTokens.cacheRead,
    outputTokens: outputTokens?.total ?? 0,
  };
}
