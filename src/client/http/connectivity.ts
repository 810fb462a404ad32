import { backOff } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";

/** Whether the same request may simply be sent again. */
export function isTransient(error: unknown): error is AgentError {
  if (!(error instanceof AgentError)) return false;
  const status = error.statusCode ?? 0;
  return error.type === "network_error" || status === 408 || status >= 500;
}

export interface PersistOptions {
  signal: AbortSignal;
  /** Asked after each failure. By default, transient ones are tried again. */
  mayRepeat?(error: unknown, failures: number): boolean;
  /** Changes whenever a try got somewhere before it failed. The next one then follows at once. */
  progress?(): string;
}

/** Repeats requests that fail, and knows meanwhile whether the server is out of reach. */
export class Connectivity {
  /** The repeated requests that the server hasn't answered since they last failed. */
  readonly #failing = new Set<object>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Only while something keeps trying, so that it can't outlast its cause. */
  get offline(): boolean {
    return this.#failing.size > 0;
  }

  markReached(): void {
    if (!this.offline) return;
    this.#failing.clear();
    this.#changed();
  }

  async persist<Reply>(request: () => Promise<Reply>, options: PersistOptions): Promise<Reply> {
    const { signal, mayRepeat = isTransient, progress } = options;
    const self = {};
    try {
      for (let failures = 0; ; failures++) {
        const before = progress?.();
        signal.throwIfAborted();
        try {
          return await request();
        } catch (error) {
          if (signal.aborted || !mayRepeat(error, failures)) throw error;
          if (isTransient(error)) this.#failing.add(self);
          this.#changed();
          if (progress?.() !== before) failures = 0;
          await backOff(failures, signal, ((error as AgentError).retryAfter ?? 0) * 1000);
        }
      }
    } finally {
      if (this.#failing.delete(self)) this.#changed();
    }
  }
}
