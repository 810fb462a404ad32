import { isObject, type Json, type JsonObject } from "../../../base/json.js";
import { PDF_TYPE } from "../../../protocol/files.js";
import { markCacheBreakpoints } from "../cache-breakpoints.js";
import { documentName, moveFilesOutOfResults, type Piece, userPieces } from "../file-content.js";
import type { AssistantMessage, ModelRequest } from "../model.js";
import { detailsToReturn, NO_SIGNATURE } from "../vendors/openrouter.js";

/** How OpenRouter, and gateways like it, name Claude. They cache a prompt only where it is marked. */
const CLAUDE = /^~?anthropic\//;

/** DeepSeek's names for V4 and later. */
const DEEPSEEK_V4 = /deepseek-(v[4-9]|flash|pro)/i;

/** These refuse a user's message, such as the one with a result's images, straight after a result. */
const MISTRAL = /stral|[mp]ixtral/i;

type Message = JsonObject & { role: string };

/** Provider data is kept by model, since one server refuses the fields that another requires. */
export function providerKey(model: string): string {
  return `compatible:${model}`;
}

/** The request's system prompt and history, as Chat Completions takes them. */
export function toMessages({ system, messages }: ModelRequest, model: string): Message[] {
  const result: Message[] = system ? [{ role: "system", content: system }] : [];
  for (const message of moveFilesOutOfResults(messages)) {
    if (message.role === "assistant") {
      result.push(toAssistant(message, providerKey(model)));
    } else if (message.role === "tool") {
      for (const { callId, content } of message.results) {
        result.push({ role: "tool", tool_call_id: callId, content });
      }
    } else {
      if (MISTRAL.test(model) && result.at(-1)?.role === "tool")
        result.push({ role: "assistant", content: "I'll look at the files in these results." });
      result.push({ role: "user", content: toUserContent(userPieces(message)) });
    }
  }

  if (CLAUDE.test(model)) return markCacheBreakpoints(result, withCacheMark);
  const needsReasoning =
    DEEPSEEK_V4.test(model) || result.some((message) => "reasoning_content" in message);
  return needsReasoning ? result.map(withReasoningContent) : result;
}

/** Text alone goes as a string, which is all that some servers take. */
function toUserContent(pieces: Piece[]): Json {
  const [first] = pieces;
  if (pieces.length === 1 && first?.type === "text") return first.text;
  return pieces.map((piece): Json => {
    if (piece.type === "text") return piece;
    const url = `data:${piece.mediaType};base64,${piece.data}`;
    if (piece.mediaType !== PDF_TYPE) return { type: "image_url", image_url: { url } };
    return { type: "file", file: { filename: documentName(piece), file_data: url } };
  });
}

function toAssistant(source: AssistantMessage, key: string): Message {
  const { parts, stale } = source;
  const message: Message = { role: "assistant" };
  const calls: Json[] = [];
  let content = "";
  let thoughts = "";
  for (const part of parts) {
    const { field, details, inThinkTags, extra } = part.providerData?.[key] ?? {};
    if (part.type === "text") {
      content += part.text;
    } else if (part.type === "reasoning") {
      if (inThinkTags) thoughts = `<think>${part.text}</think>\n\n`;
      // Plain reasoning is unsigned, so it can't go stale, and DeepSeek refuses a call without it.
      if (typeof field === "string" && !(stale && details)) message[field] = part.text;
      const returned = detailsToReturn(details, source);
      if (returned.length > 0) message.reasoning_details = returned;
    } else {
      const call: JsonObject = {
        id: part.id,
        type: "function",
        function: { name: part.name, arguments: JSON.stringify(part.arguments) },
      };
      if (isObject(extra)) {
        const isStaleSignature = stale && extra.google;
        call.extra_content = isStaleSignature
          ? { google: { thought_signature: NO_SIGNATURE } }
          : extra;
      }
      calls.push(call);
    }
  }
  if (calls.length === 0) return { ...message, content: content || null };
  // A model that reasons between calls goes on from its last thoughts, so they go back as they came.
  return { ...message, content: thoughts + content || null, tool_calls: calls };
}

function withCacheMark(message: Message): Message {
  const { content } = message;
  const parts: Json[] = Array.isArray(content) ? content : [{ type: "text", text: content ?? "" }];
  const last = { ...(parts.at(-1) as JsonObject), cache_control: { type: "ephemeral" } };
  return { ...message, content: parts.with(-1, last) };
}

/**
 * DeepSeek V4 refuses any assistant message that lacks this field. That includes those that it didn't
 * write, such as our note that a turn was stopped.
 */
function withReasoningContent(message: Message): Message {
  if (message.role !== "assistant" || "reasoning" in message) return message;
  return { reasoning_content: "", ...message };
}
