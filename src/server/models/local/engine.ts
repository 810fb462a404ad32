import { availableParallelism } from "node:os";
import type { ModelReply, ModelRequest } from "../model.js";
import type { LlamaModule } from "./llama.js";
import { PromptCache } from "./prompt-cache.js";
import { chatWithSmolLm } from "./smollm-chat.js";
import { chatThroughWrapper } from "./wrapper-chat.js";

/** A loaded model. It takes one request at a time. */
export interface Engine {
  contextWindow: number;
  generate(request: ModelRequest): Promise<ModelReply>;
  close(): Promise<void>;
}

export async function loadEngine(
  runtime: LlamaModule,
  modelPath: string,
  contextWindow: number,
): Promise<Engine> {
  const llama = await runtime.getLlama({ build: "never", logLevel: "error", progressLogs: false });
  const close = (): Promise<void> => llama.dispose();
  try {
    const weights = await llama.loadModel({ modelPath });
    const size = Math.min(contextWindow, weights.trainContextSize);
    const cores = Math.min(llama.cpuMathCores, availableParallelism());
    const context = await weights.createContext({ contextSize: size, threads: cores });
    const cache = new PromptCache(llama, context.getSequence(), { size, cores });

    const { general, tokenizer } = weights.fileInfo.metadata;
    const template = tokenizer.chat_template;
    if (general.architecture === "smollm3" && template) {
      const constrain = async (source: string): Promise<object> => {
        const grammar = await llama.createGrammar({ grammar: source });
        return new runtime.LlamaGrammarEvaluationState({ model: weights, grammar });
      };
      const parts = { weights, constrain, cache, template };
      return { contextWindow: size, generate: (request) => chatWithSmolLm(parts, request), close };
    }
    const chat = new runtime.LlamaChat({ contextSequence: cache.sequence });
    const parts = { weights, chat, cache };
    return {
      contextWindow: size,
      generate: (request) => chatThroughWrapper(parts, request),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
