import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import type { JsonObject } from "../../../base/json.js";
import { letOthersRun } from "../../base/pacer.js";
import { discardResponse } from "../discard-rest.js";
import { toFinish } from "../finish-reason.js";
import { ModelError, type ModelReply, type ModelRequest } from "../model.js";
import { ThinkTagReader } from "../think-tag-reader.js";
import { addCallFragment, type CallFragment, type StreamedCall } from "./add-call-fragment.js";
import { providerKey } from "./to-messages.js";

/** This much at once means that more is waiting, and that the socket would keep the event loop to itself. */
const BURST_BYTES = 16 * 1024;

interface Chunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null }[] | null;
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number } | null;
  } | null;
  error?: unknown;
}

interface Delta {
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  tool_calls?: CallFragment[] | null;
  /** DeepSeek and llama.cpp. */
  reasoning_content?: string | null;
  /** Ollama, vLLM and OpenRouter. */
  reasoning?: string | null;
  /** OpenRouter's signed form. */
  reasoning_details?: JsonObject[] | null;
}

/** Mistral sends a list of these in place of a string. */
interface ContentPart {
  type: string;
  text?: string;
  thinking?: string | ContentPart[];
}

/** The reply so far. */
interface Draft {
  text: string;
  thinkTags: ThinkTagReader;
  reasoning: string;
  /** The field that the reasoning came in, and goes back in. */
  field?: string;
  details: JsonObject[];
  calls: StreamedCall[];
  finish?: string;
  usage?: Chunk["usage"];
}

/** Handles events in the parser's callback, since a stream of them costs several promises for each token. */
export async function readChunks(
  response: IncomingMessage,
  request: ModelRequest,
  model: string,
): Promise<ModelReply> {
  const thinkTags = new ThinkTagReader(request.onReasoning);
  const draft: Draft = { text: "", thinkTags, reasoning: "", details: [], calls: [] };
  let isDone = false;
  const parser = createParser({
    onEvent({ data }) {
      if (data.startsWith("[DONE]")) isDone = true;
      if (data && !isDone) addChunk(draft, JSON.parse(data), request);
    },
  });

  const decoder = new TextDecoder();
  for await (const bytes of response.iterator({ destroyOnReturn: false })) {
    // Any bytes are a sign of life: OpenRouter and DeepSeek send comments while a model reasons.
    request.onActivity();
    parser.feed(decoder.decode(bytes, { stream: true }));
    if (isDone) break;
    if (bytes.length >= BURST_BYTES) await letOthersRun();
  }
  discardResponse(response);

  if (!draft.finish && /html|\/json/.test(response.headers["content-type"] ?? "")) {
    throw new ModelError(
      "rejected",
      "The model's URL did not answer with a stream. Check its path.",
    );
  }
  addText(draft, thinkTags.end(), request);
  return toReply(draft, providerKey(model));
}

function addChunk(draft: Draft, chunk: Chunk, request: ModelRequest): void {
  if (chunk.error) throw chunk;
  if (chunk.usage) draft.usage = chunk.usage;
  const choice = chunk.choices?.[0];
  if (choice?.finish_reason) draft.finish = choice.finish_reason;
  const delta = choice?.delta;
  if (!delta) return;

  const content = delta.content || delta.refusal;
  addText(draft, draft.thinkTags.read(textOf(content)), request);
  if (Array.isArray(content)) {
    for (const { thinking } of content) addReasoning(draft, textOf(thinking), request);
  }
  const reasoning = delta.reasoning_content ?? delta.reasoning;
  if (typeof reasoning === "string") {
    addReasoning(draft, reasoning, request);
    draft.field ??= delta.reasoning_content == null ? "reasoning" : "reasoning_content";
  }
  for (const detail of delta.reasoning_details ?? []) addDetail(draft.details, detail);
  for (const fragment of delta.tool_calls ?? []) {
    const call = addCallFragment(draft.calls, fragment);
    request.onCall?.(draft.calls.lastIndexOf(call), call);
  }
}

function textOf(content: Delta["content"]): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((part) => (part.type === "text" ? (part.text ?? "") : "")).join("");
}

function addText(draft: Draft, text: string, { onText }: ModelRequest): void {
  if (!text) return;
  draft.text += text;
  onText(text);
}

function addReasoning(draft: Draft, text: string, { onReasoning }: ModelRequest): void {
  if (!text) return;
  draft.reasoning += text;
  onReasoning?.(text);
}

/** A block of reasoning comes in pieces, the last with its signature, and must go back whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.summary" ? "summary" : "text";
  const continues =
    last && last.type === piece.type && last.index === piece.index && !last.signature;
  if (continues && piece.type !== "reasoning.encrypted") {
    Object.assign(last, piece, { [field]: `${last[field] ?? ""}${piece[field] ?? ""}` });
  } else {
    details.push(piece);
  }
}

function toReply(draft: Draft, key: string): ModelReply {
  const { text, thinkTags, reasoning, field, details, calls, finish, usage } = draft;
  const parts: ModelReply["parts"] = [];
  if (field || reasoning || details.length > 0) {
    const data: JsonObject = {};
    if (field) data.field = field;
    if (details.length > 0) data.details = details;
    parts.push({ type: "reasoning", text: reasoning, providerData: { [key]: data } });
  }
  if (thinkTags.reasoning) {
    const providerData = { [key]: { inThinkTags: true } };
    parts.push({ type: "reasoning", text: thinkTags.reasoning, providerData });
  }
  if (text) parts.push({ type: "text", text });
  for (const { name, arguments: input, extra } of calls) {
    parts.push({
      type: "call",
      name,
      arguments: input,
      ...(extra && { providerData: { [key]: { extra } } }),
    });
  }

  const reply: ModelReply = { parts, finish: toFinish(finish) };
  if (usage?.prompt_tokens !== undefined) {
    reply.usage = {
      inputTokens: usage.prompt_tokens,
      cachedInputTokens: usage.prompt_tokens_details?.cached_tokens,
      outputTokens: usage.completion_tokens ?? 0,
    };
  }
  return reply;
}
