import { LRUCache } from "lru-cache";
import { tooMany } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import { letOthersRun, type RunPiece, SLICE_MS } from "../base/pacer.js";

const MINUTE = 60_000;

/** One account's use of this server's event loop in the current minute. */
export interface Meter {
  /** Adds to it, and throws `rate_limit_error` if the minute's share is spent. */
  admit(ms: number): void;
  /** Runs synchronous work, and adds the time that it took. */
  measure<Result>(work: () => Result): Result;
  /** The same for one piece of a long job. Once the pieces fill a slice, others get to run. */
  run: RunPiece;
  /** Adds time that another thread spent. */
  charge(ms: number): void;
}

/**
 * Shares out what belongs to one process: its event loop and its open streams. Time is measured
 * rather than guessed from sizes, so it covers whichever input turns out to be the costly one.
 */
export class Throttle {
  readonly #limits: Limits;
  readonly #busy = new LRUCache<string, { ms: number }>({ max: 10_000, ttl: MINUTE });
  readonly #streams = new Map<string, Set<AbortController>>();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  meter(account: string): Meter {
    const limit = this.#limits.busyMsPerMinute;
    const add = (ms: number): number => {
      const used = this.#busy.get(account) ?? { ms: 0 };
      if (!this.#busy.has(account)) this.#busy.set(account, used);
      used.ms += ms;
      return used.ms;
    };
    let sliceMs = 0;
    const charge = (ms: number): void => {
      if (limit) add(ms);
    };
    function measure<Result>(work: () => Result): Result {
      const start = performance.now();
      try {
        return work();
      } finally {
        const ms = performance.now() - start;
        sliceMs += ms;
        charge(ms);
      }
    }
    return {
      charge,
      measure,
      admit: (ms) => {
        if (!limit || add(ms) <= limit) return;
        const message = "You're asking too much of the assistant at once. Please wait a moment.";
        throw tooMany("rate_limited", message, this.#busy.getRemainingTTL(account));
      },
      async run(work) {
        const result = measure(work);
        if (sliceMs >= SLICE_MS) {
          sliceMs = 0;
          await letOthersRun();
        }
        return result;
      },
    };
  }

  /**
   * Counts a stream until it aborts. Past the limit the oldest is ended, not the newest refused:
   * a dead connection looks open for a while, and a live client reconnects.
   */
  addStream(account: string, stream: AbortController): void {
    const limit = this.#limits.streamsPerUser;
    if (!limit) return;
    const open = this.#streams.get(account) ?? new Set();
    this.#streams.set(account, open.add(stream));
    stream.signal.addEventListener("abort", () => {
      if (open.delete(stream) && open.size === 0) this.#streams.delete(account);
    });
    if (open.size > limit) open.values().next().value?.abort();
  }
}
