import { createParser } from "eventsource-parser";
import type { JsonObject } from "../../../base/json.js";
import { ModelError, type ModelReply, type ModelRequest } from "../model.js";
import { addCallFragment, type CallFragment, type StreamedCall } from "./add-call-fragment.js";
import { providerKey } from "./to-messages.js";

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
  content?: string | null;
  refusal?: string | null;
  tool_calls?: CallFragment[] | null;
  /** DeepSeek and llama.cpp. */
  reasoning_content?: string | null;
  /** Ollama, vLLM and OpenRouter. */
  reasoning?: string | null;
  /** OpenRouter's signed form. */
  reasoning_details?: JsonObject[] | null;
}

interface Draft {
  text: string;
  reasoning: string;
  /** The field that the reasoning came in, and goes back in. */
  field?: string;
  details: JsonObject[];
  calls: StreamedCall[];
  finish?: string;
  usage?: Chunk["usage"];
}

/** Finish reasons that stand for a failure: OpenRouter's, vLLM's and DeepSeek's. */
const FAILED = ["error", "abort", "insufficient_system_resource"];

/** Parses the events itself: the client's iterator costs several promises for each token. */
export async function readChunks(
  response: Response,
  request: ModelRequest,
  model: string,
): Promise<ModelReply> {
  const draft: Draft = { text: "", reasoning: "", details: [], calls: [] };
  const parser = createParser({
    onEvent({ data }) {
      if (data && !data.startsWith("[DONE]")) addChunk(draft, JSON.parse(data), request);
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of response.body ?? []) {
    parser.feed(decoder.decode(bytes, { stream: true }));
  }

  if (!draft.finish && /html|\/json/.test(response.headers.get("content-type") ?? "")) {
    throw new ModelError(
      "rejected",
      "The model's URL did not answer with a stream. Check its path.",
    );
  }
  if (!draft.finish || FAILED.includes(draft.finish)) {
    const reason = draft.finish ?? "no reason";
    throw new ModelError("unavailable", `The model's answer ended early (${reason}).`);
  }
  return toReply(draft, providerKey(model));
}

function addChunk(draft: Draft, chunk: Chunk, { onText, onActivity }: ModelRequest): void {
  if (chunk.error) throw chunk;
  if (chunk.usage) draft.usage = chunk.usage;
  const choice = chunk.choices?.[0];
  if (choice?.finish_reason) draft.finish = choice.finish_reason;
  const delta = choice?.delta;
  if (!delta) return;

  const text = delta.content || delta.refusal;
  if (typeof text === "string" && text) {
    draft.text += text;
    onText(text);
  } else {
    onActivity();
  }
  const reasoning = delta.reasoning_content ?? delta.reasoning;
  if (typeof reasoning === "string") {
    draft.reasoning += reasoning;
    draft.field ??= delta.reasoning_content == null ? "reasoning" : "reasoning_content";
  }
  if (delta.reasoning_details) {
    for (const detail of delta.reasoning_details) addDetail(draft.details, detail);
  }
  if (delta.tool_calls) {
    for (const fragment of delta.tool_calls) addCallFragment(draft.calls, fragment);
  }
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
  const { text, reasoning, field, details, calls, finish, usage } = draft;
  const parts: ModelReply["parts"] = [];
  if (field || details.length > 0) {
    const data = { ...(field && { field }), ...(details.length > 0 && { details }) };
    parts.push({ type: "reasoning", text: reasoning, providerData: { [key]: data } });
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

  const cut = finish === "length" || finish === "model_length";
  const reply: ModelReply = { parts, finish: cut ? "length" : "stop" };
  if (finish === "content_filter") reply.finish = "filtered";
  if (usage?.prompt_tokens !== undefined) {
    reply.usage = {
      inputTokens: usage.prompt_tokens,
      cachedInputTokens: usage.prompt_tokens_details?.cached_tokens,
      outputTokens: usage.completion_tokens ?? 0,
    };
  }
  return reply;
}
