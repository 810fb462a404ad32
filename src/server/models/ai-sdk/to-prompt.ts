import { labelled, moveFilesOutOfResults, userPieces } from "../file-content.js";
import type {
  AssistantMessage,
  ModelMessage,
  ModelRequest,
  ProviderData,
  ToolMessage,
} from "../model.js";
import type { Dialect } from "./dialect.js";
import type { PromptMessage, PromptPart, SpecificationVersion } from "./prompt-message.js";
import { toResultPart, toUserPart } from "./to-file-parts.js";

export function toPrompt(
  { system, messages }: ModelRequest,
  dialect: Dialect,
  version: SpecificationVersion,
): PromptMessage[] {
  const arranged = dialect.takesFilesInResults ? messages : moveFilesOutOfResults(messages);
  const prompt = arranged.map((message) => toMessage(message, dialect, version));
  if (system) prompt.unshift({ role: "system", content: system });
  return dialect.adjustPrompt?.(prompt) ?? prompt;
}

function toMessage(
  message: ModelMessage,
  dialect: Dialect,
  version: SpecificationVersion,
): PromptMessage {
  switch (message.role) {
    case "user":
      return {
        role: "user",
        content: userPieces(message).map((piece) => toUserPart(piece, version)),
      };
    case "assistant":
      return { role: "assistant", content: toAssistantParts(message, dialect) };
    case "tool":
      return { role: "tool", content: message.results.map((result) => toResult(result, version)) };
  }
}

function toResult(
  result: ToolMessage["results"][number],
  version: SpecificationVersion,
): PromptPart {
  const { callId, name, content, isError, files } = result;
  const part = { type: "tool-result" as const, toolCallId: callId, toolName: name };
  if (!files) return { ...part, output: { type: isError ? "error-text" : "text", value: content } };
  // One text, since the adapter for older Gemini models makes a response of each. The result names its files in order.
  const pieces = labelled(files);
  const value = [
    { type: "text" as const, text: content },
    ...pieces.filter(({ type }) => type === "file"),
  ];
  return {
    ...part,
    output: { type: "content", value: value.map((piece) => toResultPart(piece, version)) },
  };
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
