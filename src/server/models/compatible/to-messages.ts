import { isObject, type Json, type JsonObject } from "../../../base/json.js";
import type { AssistantMessage, ModelRequest } from "../model.js";
import { userText } from "../user-text.js";

/** Google's documented stand-in for a signature that can't be given. */
const NO_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };

/** Provider data is kept by model, since one server refuses the fields that another requires. */
export function providerKey(model: string): string {
  return `compatible:${model}`;
}

export function toMessages({ system, messages }: ModelRequest, model: string): JsonObject[] {
  const result: JsonObject[] = system ? [{ role: "system", content: system }] : [];
  for (const message of messages) {
    if (message.role === "assistant") {
      result.push(toAssistant(message, providerKey(model)));
    } else if (message.role === "tool") {
      for (const { callId, content } of message.results) {
        result.push({ role: "tool", tool_call_id: callId, content });
      }
    } else {
      result.push({ role: "user", content: userText(message) });
    }
  }
  return result;
}

function toAssistant({ parts, stale }: AssistantMessage, key: string): JsonObject {
  const message: JsonObject = { role: "assistant" };
  const calls: Json[] = [];
  let content = "";
  for (const part of parts) {
    const { field, details, extra } = part.providerData?.[key] ?? {};
    if (part.type === "text") {
      content += part.text;
    } else if (part.type === "reasoning") {
      // Plain reasoning is unsigned, so it can't go stale, and DeepSeek refuses a call without it.
      if (typeof field === "string" && !(stale && details)) message[field] = part.text;
      if (details && !stale) message.reasoning_details = details;
    } else {
      const call: JsonObject = {
        id: part.id,
        type: "function",
        function: { name: part.name, arguments: JSON.stringify(part.arguments) },
      };
      if (isObject(extra)) call.extra_content = stale && extra.google ? NO_SIGNATURE : extra;
      calls.push(call);
    }
  }
  message.content = content || null;
  if (calls.length > 0) message.tool_calls = calls;
  return message;
}
