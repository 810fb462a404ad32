import type { JsonObject } from "../../../base/json.js";
import type { JsonSchema } from "../../../protocol/catalog.js";
import { cacheTools } from "../cache-tools.js";
import type { ModelRequest } from "../model.js";
import type { Send } from "../remote-model.js";
import type { Dialect } from "./dialect.js";
import type { PromptMessage, SpecificationVersion } from "./prompt-message.js";
import { readStream, type StreamPart } from "./read-stream.js";
import { toPrompt } from "./to-prompt.js";

/** An AI SDK language model, typed by its shape so that any version of the SDK can supply it. */
export interface AiSdkModel {
  readonly specificationVersion: SpecificationVersion;
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: unknown }>;
}

export interface CallOptions {
  prompt: PromptMessage[];
  tools: { type: "function"; name: string; description: string; inputSchema: JsonSchema }[];
  maxOutputTokens: number;
  abortSignal: AbortSignal;
  includeRawChunks: boolean;
  providerOptions: Record<string, JsonObject> | undefined;
}

/** Gives the model that will make one request. */
export type ModelFor = (request: ModelRequest) => Pick<AiSdkModel, "doStream">;

export function connectAiSdk(
  modelFor: ModelFor,
  dialect: Dialect,
  version: SpecificationVersion = "v3",
): Send {
  const toTools = cacheTools((tool) => {
    const { parameters, ...rest } = dialect.tool(tool);
    return { type: "function" as const, ...rest, inputSchema: parameters };
  });
  return async (request) => {
    const prompt = toPrompt(request, dialect, version);
    const { providerOptions, reasoningOptions = providerOptions, adjustOptions } = dialect;
    const given = request.wantsReasoning ? reasoningOptions : providerOptions;
    const options: CallOptions = {
      prompt,
      tools: toTools(request.tools),
      maxOutputTokens: request.maxOutputTokens,
      abortSignal: request.signal,
      // Adapters drop a vendor's keep-alive events. As raw chunks, they show that the model is at work.
      includeRawChunks: true,
      providerOptions: given && adjustOptions ? adjustOptions(given, prompt) : given,
    };
    const { stream } = await modelFor(request).doStream(options as never);
    return readStream(stream as ReadableStream<StreamPart>, request, dialect);
  };
}
