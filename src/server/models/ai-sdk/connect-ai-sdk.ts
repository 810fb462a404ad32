import type { JsonObject } from "../../../base/json.js";
import type { JsonSchema } from "../../../protocol/catalog.js";
import { cacheTools } from "../cache-tools.js";
import type { Send } from "../remote-model.js";
import type { Dialect } from "./dialect.js";
import { readStream, type StreamPart } from "./read-stream.js";
import { type PromptMessage, toPrompt } from "./to-prompt.js";

/** An AI SDK language model, typed by its shape so that any version of the SDK can supply it. */
export interface AiSdkModel {
  readonly specificationVersion: "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: unknown }>;
}

export interface CallOptions {
  prompt: PromptMessage[];
  tools: { type: "function"; name: string; description: string; inputSchema: JsonSchema }[];
  maxOutputTokens: number;
  abortSignal: AbortSignal;
  providerOptions: Record<string, JsonObject> | undefined;
}

export function connectAiSdk(model: Pick<AiSdkModel, "doStream">, dialect: Dialect): Send {
  const toTools = cacheTools((tool) => {
    const { parameters, ...rest } = dialect.tool(tool);
    return { type: "function" as const, ...rest, inputSchema: parameters };
  });
  return async (request) => {
    const prompt = toPrompt(request, dialect);
    const { providerOptions: given, adjustOptions } = dialect;
    const options: CallOptions = {
      prompt,
      tools: toTools(request.tools),
      maxOutputTokens: request.maxOutputTokens,
      abortSignal: request.signal,
      providerOptions: given && adjustOptions ? adjustOptions(given, prompt) : given,
    };
    const { stream } = await model.doStream(options as never);
    return readStream(stream as ReadableStream<StreamPart>, request);
  };
}
