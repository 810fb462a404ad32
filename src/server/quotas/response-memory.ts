import { pause } from "../../base/waiting.js";

/** A response that holds less isn't counted, and so is never cut off to make room. */
const UNCOUNTED_BYTES = 64 * 1024;

/** How often a response that waits for room looks again. */
const POLL_MS = 50;

/** Past this many waiting responses of one account, the oldest is cut off. */
const MOST_WAITING = 100;

/** An open response, as far as its memory goes. */
export interface Holder {
  /** Aborts when the response has ended, however it did. */
  signal: AbortSignal;
  /** Whether it will soon end by itself, so that it is better waited for than cut off. */
  isFinishing(): boolean;
  cutOff(): void;
}

interface Holding {
  bytes: number;
  isWaiting: boolean;
}

/** Keeps what each account's open responses hold in memory under a limit. */
export class ResponseMemory {
  readonly #limit: number;
  /** By account, and then oldest first. */
  readonly #holdings = new Map<string, Map<Holder, Holding>>();

  /** A limit of 0 is no limit. */
  constructor(limit: number) {
    this.#limit = limit || Number.POSITIVE_INFINITY;
  }

  /**
   * Records that a response now holds `bytes`, and cuts off the account's others until all fit. It
   * is never cut off itself, so even a turn that is larger than the limit can be read.
   */
  hold(account: string, holder: Holder, bytes: number): void {
    if (bytes < UNCOUNTED_BYTES || holder.signal.aborted) return;
    this.#set(account, holder, { bytes, isWaiting: false });
    const others = this.#others(account, holder).filter(([, holding]) => holding.bytes > 0);
    let total = bytes + sumOfBytes(others);
    // Those that aren't finishing go first, and among equals the largest.
    others.sort(
      ([a, heldByA], [b, heldByB]) =>
        Number(a.isFinishing()) - Number(b.isFinishing()) || heldByB.bytes - heldByA.bytes,
    );
    for (const [other, holding] of others) {
      if (total <= this.#limit) break;
      total -= holding.bytes;
      other.cutOff();
    }
  }

  /** Like `hold`, for what has yet to be loaded: it first waits for responses that are finishing. */
  async holdWhenFree(account: string, holder: Holder, bytes: number): Promise<void> {
    if (bytes < UNCOUNTED_BYTES || holder.signal.aborted) return;
    this.#set(account, holder, { bytes: 0, isWaiting: true });
    const waiting = this.#others(account, holder).filter(([, { isWaiting }]) => isWaiting);
    if (waiting.length >= MOST_WAITING) waiting[0]?.[0].cutOff();
    while (!holder.signal.aborted && this.#mustWait(account, holder, bytes))
      await pause(POLL_MS, holder.signal);
    this.hold(account, holder, bytes);
  }

  #mustWait(account: string, holder: Holder, bytes: number): boolean {
    // The newest goes first, since it is the likeliest to have someone waiting for it.
    const all = [...(this.#holdings.get(account) ?? [])];
    const [newestWaiting] = all.findLast(([, { isWaiting }]) => isWaiting) ?? [];
    if (newestWaiting !== holder) return true;
    const finishing = sumOfBytes(all.filter(([other]) => other.isFinishing()));
    return finishing > 0 && finishing + bytes > this.#limit;
  }

  #others(account: string, holder: Holder): [Holder, Holding][] {
    return [...(this.#holdings.get(account) ?? [])].filter(([other]) => other !== holder);
  }

  #set(account: string, holder: Holder, holding: Holding): void {
    const holdings = this.#holdings.get(account) ?? new Map<Holder, Holding>();
    if (!holdings.has(holder)) {
      const forget = (): void => {
        holdings.delete(holder);
        if (holdings.size === 0) this.#holdings.delete(account);
      };
      // A listener that stayed would keep the holder, and all it refers to, as long as the response.
      holder.signal.addEventListener("abort", forget, { once: true });
    }
    this.#holdings.set(account, holdings.set(holder, holding));
  }
}

function sumOfBytes(holdings: [Holder, Holding][]): number {
  return holdings.reduce((sum, [, { bytes }]) => sum + bytes, 0);
}
