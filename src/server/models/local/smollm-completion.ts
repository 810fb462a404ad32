import type { ModelRequest, Prompt, Usage } from "../model.js";
import type { Weights } from "./llama.js";
import type { PromptCache } from "./prompt-cache.js";
import { type ChatMessage, NO_THOUGHTS, smolLmPrompt } from "./smollm-prompt.js";

export interface SmolLm {
  weights: Pick<Weights, "tokenize" | "detokenize">;
  template: string;
  cache: PromptCache;
  /** Compiles a GBNF grammar, for one use. */
  constrain(grammar: string): Promise<object>;
}

/** The model's side of one request. Its reply is written in pieces, some of them under a grammar. */
export class Completion {
  readonly usage: Required<Usage> = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
  /** Whether the token limit has stopped the model. */
  isCut = false;
  readonly #model: SmolLm;
  readonly #request: ModelRequest;
  #tokens: number[] = [];
  /** The index in `#tokens` of the first token that the model wrote itself. */
  #from = 0;
  /** How many more tokens fit in the context. */
  #room = 0;

  constructor(model: SmolLm, request: ModelRequest) {
    this.#model = model;
    this.#request = request;
  }

  /** What the model has written since the last `start` or `append`. */
  get text(): string {
    return this.#model.weights.detokenize(this.#tokens.slice(this.#from));
  }

  /**
   * Starts a reply afresh, as if the model had written `opening`. Only the markers around messages
   * become special tokens, so no text from a user or a page can pose as one.
   */
  async start(prompt: Prompt, opening = ""): Promise<void> {
    const { weights, template, cache } = this.#model;
    const open = ({ role, content }: ChatMessage): number[] => [
      ...weights.tokenize("<|im_start|>", true),
      ...weights.tokenize(`${role}\n${content}`, false),
    ];
    const close = weights.tokenize("<|im_end|>\n", true);
    this.#tokens = smolLmPrompt(template, prompt)
      .flatMap((message) => [...open(message), ...close])
      .concat(open({ role: "assistant", content: NO_THOUGHTS }));
    this.#from = this.#tokens.length;
    this.#tokens.push(...weights.tokenize(opening, false));
    this.#room = cache.roomAfter(this.#tokens);
    const cached = await cache.read(this.#tokens, this.#request.signal);
    if (this.usage.inputTokens === 0) this.usage.cachedInputTokens = cached;
    this.usage.inputTokens = this.#tokens.length;
  }

  /** Adds `text` to the reply, as if the model had written it. */
  append(text: string): void {
    const tokens = this.#model.weights.tokenize(text, false);
    this.#tokens.push(...tokens);
    this.#from = this.#tokens.length;
    this.#room -= tokens.length;
  }

  /**
   * Goes on with the most likely tokens, until the grammar or the reply ends. Yields the probability
   * of each, which is measured only under a grammar.
   */
  async *write(grammar?: string): AsyncGenerator<number> {
    const { cache, constrain } = this.#model;
    const { signal } = this.#request;
    if (this.#reachedLimit()) return;
    await cache.read(this.#tokens, signal);
    const stream = cache.sequence.evaluateWithMetadata(
      this.#tokens.slice(-1),
      { confidence: grammar !== undefined },
      { grammarEvaluationState: grammar ? await constrain(grammar) : undefined },
    );
    for await (const { token, confidence = 1 } of stream) {
      signal.throwIfAborted();
      this.#tokens.push(token);
      this.#room--;
      this.usage.outputTokens++;
      yield confidence;
      if (this.#reachedLimit()) return;
    }
  }

  #reachedLimit(): boolean {
    this.isCut = this.#room <= 0 || this.usage.outputTokens >= this.#request.maxOutputTokens;
    return this.isCut;
  }
}
