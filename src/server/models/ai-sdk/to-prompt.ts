import type { AssistantMessage, ModelMessage, ModelRequest, ProviderData } from "../model.js";
import { userText } from "../user-text.js";
import type { Dialect } from "./dialect.js";
import type { PromptMessage, PromptPart } from "./prompt-message.js";

export function toPrompt({ system, messages }: ModelRequest, dialect: Dialect): PromptMessage[] {
  const prompt = messages.map((message) => toMessage(message, dialect));
  if (system) prompt.unshift({ role: "system", content: system });
  return dialect.adjustPrompt?.(prompt) ?? prompt;
}

function toMessage(message: ModelMessage, dialect: Dialect): PromptMessage {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: userText(message) }] };
    case "assistant":
      return { role: "assistant", content: toAssistantParts(message, dialect) };
    case "tool":
      return {
        role: "tool",
        content: message.results.map(({ callId, name, content, isError }) => ({
          type: "tool-result",
          toolCallId: callId,
          toolName: name,
          output: { type: isError ? "error-text" : "text", value: content },
        })),
      };
  }
}

function toAssistantParts(message: AssistantMessage, dialect: Dialect): PromptPart[] {
  const { dataToReturn = unlessStale } = dialect;
  return message.parts.flatMap((part): PromptPart[] => {
    const data = part.providerData;
    // Reasoning without provider data is unsigned. It stays, as DeepSeek refuses a call without it.
    if (message.stale && part.type === "reasoning" && data) return [];
    const providerOptions = data && dataToReturn(data, message);
    if (part.type !== "call") return [{ type: part.type, text: part.text, providerOptions }];
    const { id: toolCallId, name: toolName, arguments: input } = part;
    return [{ type: "tool-call", toolCallId, toolName, input, providerOptions }];
  });
}

function unlessStale(data: ProviderData, { stale }: AssistantMessage): ProviderData | undefined {
  return stale ? undefined : data;
}
