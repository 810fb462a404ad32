import {
  ModelError,
  type ModelReply,
  type ModelRequest,
  type ProviderData,
  type RawCallPart,
  type ReasoningPart,
  type TextPart,
} from "../model.js";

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
  { signal, onText, onActivity }: ModelRequest,
): Promise<ModelReply> {
  const parts: ModelReply["parts"] = [];
  const blocks = new Map<string, TextPart | ReasoningPart>();
  const openCalls = new Map<string, RawCallPart>();
  const streamedInput = new Set<RawCallPart>();
  let finish: Finish | undefined;

  function add<T extends ModelReply["parts"][number]>(part: T): T {
    parts.push(part);
    return part;
  }

  for await (const event of stream) {
    signal.throwIfAborted();
    if (event.type === "text-delta" && event.delta) onText(event.delta);
    else onActivity();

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
        block.text += event.delta ?? "";
        addProviderData(block, event.providerMetadata);
        break;
      }
      case "tool-input-start":
        // Kept from the start, since a call that is cut at the token limit may never be completed.
        if (event.providerExecuted) break;
        openCalls.set(event.id, add({ type: "call", name: event.toolName, arguments: "" }));
        break;
      case "tool-input-delta": {
        const call = openCalls.get(event.id);
        if (!call) break;
        call.arguments += event.delta;
        if (event.delta) streamedInput.add(call);
        break;
      }
      case "tool-call": {
        if (event.providerExecuted) break;
        const open = openCalls.get(event.toolCallId);
        const call =
          open ?? add<RawCallPart>({ type: "call", name: event.toolName, arguments: "" });
        openCalls.delete(event.toolCallId);
        // Adapters write `{}` where no input came. Left blank, a call cut after its name shows as cut.
        if (!open || streamedInput.has(call) || event.input !== "{}") call.arguments = event.input;
        addProviderData(call, event.providerMetadata);
        break;
      }
      case "error":
        throw event.error;
      case "finish":
        finish = event;
    }
  }

  const reply: ModelReply = {
    parts: parts.filter((part) => part.type === "call" || part.text || part.providerData),
    finish: toFinish(finish),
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

function toFinish(finish: Finish | undefined): ModelReply["finish"] {
  const { unified = "other", raw } = finish?.finishReason ?? {};
  // Adapters report a stream that was cut as "other", with no reason from the vendor.
  if (unified === "error" || (unified === "other" && !raw)) {
    throw new ModelError("unavailable", `The model's answer ended early (${raw ?? "no reason"}).`);
  }
  if (unified === "content-filter") return "filtered";
  return unified === "length" ? "length" : "stop";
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
