import { ModelError } from "../model.js";
import type { Llama, Sequence } from "./llama.js";

/** Tokens read between two looks at the abort signal. */
const BATCH = 64;
/** A prompt that leaves less room than this for the reply has overflowed. */
const MIN_REPLY_TOKENS = 64;

/** One context of llama.cpp, which keeps what it has read for the next prompt that starts alike. */
export class PromptCache {
  readonly sequence: Sequence;
  readonly #llama: Llama;
  readonly #size: number;
  readonly #cores: number;

  constructor(llama: Llama, sequence: Sequence, options: { size: number; cores: number }) {
    this.sequence = sequence;
    this.#llama = llama;
    this.#size = options.size;
    this.#cores = options.cores;
  }

  /** How many tokens may follow before llama.cpp would shift the context, forgetting its start. */
  roomAfter(prompt: number[]): number {
    const room = this.#size - prompt.length - 2;
    if (room < MIN_REPLY_TOKENS) {
      throw new ModelError(
        "context_overflow",
        `A prompt of ${prompt.length} tokens leaves no room for a reply in a context of ${this.#size}.`,
      );
    }
    return room;
  }

  /** Evaluates all of `prompt` but its last token, which starts the reply. Returns how many it had kept. */
  async read(prompt: number[], signal: AbortSignal): Promise<number> {
    const tokens = prompt.slice(0, -1);
    await this.sequence.adaptStateToTokens(tokens, false);
    const cached = this.sequence.nextTokenIndex;
    this.#llama.maxThreads = this.#cores;
    for (let at = cached; at < tokens.length; at += BATCH) {
      signal.throwIfAborted();
      await this.sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + BATCH));
    }
    // Writing makes the threads spin at hundreds of barriers a token. With one on every core, a
    // single busy process nearby slows it about ninefold, so a core is left free.
    this.#llama.maxThreads = Math.max(1, this.#cores - 1);
    return cached;
  }
}
