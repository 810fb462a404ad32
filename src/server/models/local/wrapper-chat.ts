import type { ModelReply, ModelRequest } from "../model.js";
import type { CallChunk, Chat, ChatFunctions, Weights } from "./llama.js";
import type { PromptCache } from "./prompt-cache.js";
import { shapeOfParameters } from "./shape.js";
import { toWrapperHistory } from "./wrapper-history.js";
import { dropAbsent, toWrapperSchema } from "./wrapper-schema.js";

const MAX_CALLS = 8;
/** Room for the markup that a wrapper puts around calls, which `maxTokens` doesn't count. */
const MARKUP_TOKENS = 48;

/** Answers in the model's own chat format, through the wrapper that node-llama-cpp has for it. */
export async function chatThroughWrapper(
  { chat, cache, weights }: { chat: Chat; cache: PromptCache; weights: Weights },
  request: ModelRequest,
): Promise<ModelReply> {
  const shapes = new Map(request.tools.map((t) => [t.name, shapeOfParameters(t.parameters)]));
  const functions: ChatFunctions = Object.fromEntries(
    request.tools.map(({ name, description, parameters }) => [
      name,
      { description, params: toWrapperSchema(shapeOfParameters(parameters)) },
    ]),
  );
  const chatHistory = toWrapperHistory(request.system, request.messages);
  const prompt = chat.chatWrapper
    .generateContextState({ chatHistory, availableFunctions: functions })
    .contextText.tokenize(weights.tokenizer);
  const room = cache.roomAfter(prompt);
  const cached = await cache.read(prompt, request.signal);

  const meter = cache.sequence.tokenMeter;
  const outputBefore = meter.usedOutputTokens;
  let text = "";
  const written: string[] = [];
  const { functionCalls = [], metadata } = await chat.generateResponse(chatHistory, {
    functions,
    maxTokens: Math.min(request.maxOutputTokens, room - MARKUP_TOKENS),
    maxParallelFunctionCalls: MAX_CALLS,
    // The shift can't be turned off. With this size and `maxTokens`, it is never reached.
    contextShift: { size: 1 },
    signal: request.signal,
    onTextChunk(delta: string): void {
      text += delta;
      request.onText(delta);
    },
    onFunctionCallParamsChunk({ callIndex, functionName, paramsChunk }: CallChunk): void {
      const json = (written[callIndex] ?? "") + paramsChunk;
      written[callIndex] = json;
      request.onCall?.(callIndex, { name: functionName, arguments: json });
    },
  });

  const parts: ModelReply["parts"] = text ? [{ type: "text", text }] : [];
  for (const { functionName: name, params } of functionCalls) {
    const args = dropAbsent(params, shapes.get(name) ?? { kind: "any" });
    parts.push({ type: "call", name, arguments: JSON.stringify(args) });
  }
  return {
    parts,
    finish: metadata.stopReason === "maxTokens" ? "length" : "stop",
    usage: {
      inputTokens: prompt.length,
      cachedInputTokens: cached,
      outputTokens: meter.usedOutputTokens - outputBefore,
    },
  };
}
