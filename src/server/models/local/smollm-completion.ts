import type { ModelRequest, Usage } from "../../turn/model.js";
import type { Weights } from "./llama.js";
import type { PromptCache } from "./prompt-cache.js";
import type { ChatMessage } from "./smollm-prompts.js";

export interface SmolLm {
  weights: Pick<Weights, "tokenize" | "detokenize">;
  /** The two prompts alternate, so each has a cache of its own. */
  caller: PromptCache;
  writer: PromptCache;
  /** Compiles a GBNF grammar, for one use. */
  constrain(grammar: string): Promise<object>;
}

/** One request, which may take several completions. */
export interface Job extends SmolLm {
  request: ModelRequest;
  usage: Required<Usage>;
  /** The caches whose prompt is in `usage` already. Returning to one adds only what is new. */
  counted: Set<PromptCache>;
  /** Whether the token limit stopped the model. */
  cut: boolean;
}

/** The assistant's most likely tokens after `start`. */
export async function* complete(
  job: Job,
  cache: PromptCache,
  messages: ChatMessage[],
  { start = "", grammar }: { start?: string; grammar?: string },
): AsyncGenerator<{ token: number; confidence?: number }> {
  const { weights, request, usage } = job;
  // Only our own markers are read as special tokens, never the text between them.
  const open = (role: string, content: string): number[] => [
    ...weights.tokenize("<|im_start|>", true),
    ...weights.tokenize(`${role}\n${content}`, false),
  ];
  const close = weights.tokenize("<|im_end|>\n", true);
  const prompt = messages
    .flatMap(({ role, content }) => [...open(role, content), ...close])
    .concat(open("assistant", start));

  const { cached, room } = await cache.read(prompt, request.signal);
  const reused = job.counted.has(cache) ? 0 : cached;
  job.counted.add(cache);
  usage.inputTokens += prompt.length - cached + reused;
  usage.cachedInputTokens += reused;
  const limit = Math.min(request.maxOutputTokens, usage.outputTokens + room);
  const stream = cache.sequence.evaluateWithMetadata(
    prompt.slice(-1),
    { confidence: cache === job.caller && !grammar },
    { grammarEvaluationState: grammar ? await job.constrain(grammar) : undefined },
  );
  for await (const sample of stream) {
    request.signal.throwIfAborted();
    job.cut = usage.outputTokens >= limit;
    if (job.cut) return;
    usage.outputTokens++;
    yield sample;
  }
}
