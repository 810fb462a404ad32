import { createHash } from "node:crypto";

/** The same seed gives the same values. */
export class Random {
  readonly #seed: number;
  #blocks = 0;
  #bytes = Buffer.alloc(0);
  #offset = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  #take(length: number): Buffer {
    if (this.#offset + length > this.#bytes.length) {
      const hash = createHash("shake128", { outputLength: 16_384 });
      this.#bytes = hash.update(`${this.#seed} ${this.#blocks++}`).digest();
      this.#offset = 0;
    }
    this.#offset += length;
    return this.#bytes.subarray(this.#offset - length, this.#offset);
  }

  /** From 0 up to but not including 1. */
  next(): number {
    return this.#take(4).readUInt32LE() / 2 ** 32;
  }

  id(): string {
    return this.#take(16).toString("hex");
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  /** As `below`, with the low numbers far more often. */
  popular(limit: number): number {
    return Math.floor(this.next() ** 2.5 * limit);
  }

  /** The first items far more often. */
  pick<Item>(items: readonly Item[]): Item {
    return items[this.popular(items.length)] as Item;
  }

  /** Mostly near `median`, and now and then several times that. */
  around(median: number): number {
    const spread = this.next() + this.next() + this.next() - 1.5;
    return Math.max(1, Math.round(median * Math.exp(1.1 * spread)));
  }
}
