import type { Outcome } from "../protocol/outcome.js";
import { defer, pause } from "../protocol/waiting.js";
import { inBrowser } from "./page/page-lifecycle.js";

/** Longer than the gap between two pages of a tab, in which nobody holds the tab's locks. */
const HANDOVER_MS = 1_500;

/** A turn that this tab asked for, with all that the server has yet to acknowledge. */
export interface OutboxEntry {
  turnId: string;
  conversationId: string;
  text: string;
  /** Set until the server has the message. */
  unsent?: { opens?: boolean };
  stop?: boolean;
  results: Record<string, Outcome>;
  approved: string[];
  /** Claims in the journal whose handlers an earlier page of this tab never started. */
  released: string[];
  /** Set as the acting page goes away. A duplicated tab copies the outbox without it. */
  handedOver?: boolean;
}

/** Takes the turn's lock and holds it until `until` aborts. */
function lock(entry: OutboxEntry, until: AbortSignal, options: LockOptions): Promise<boolean> {
  const { promise, resolve, reject } = defer<boolean>();
  navigator.locks
    .request(`pagehand:${entry.turnId}`, options, async (granted) => {
      resolve(granted !== null);
      if (!granted || until.aborted) return;
      await new Promise((release) => until.addEventListener("abort", release));
    })
    .catch((error) => (options.signal?.aborted ? resolve(false) : reject(error)));
  return promise;
}

/** Marks a new turn as this page's. */
export function holdTurn(entry: OutboxEntry, until: AbortSignal): void {
  if (inBrowser() && navigator.locks) lock(entry, until, {}).catch(() => {});
}

/**
 * Whether this page is to act on a turn that it found in the outbox, or only to watch it.
 * A wrong answer can't run a handler twice: the journal sees to that.
 */
export async function inheritTurn(entry: OutboxEntry, until: AbortSignal): Promise<boolean> {
  try {
    if (entry.handedOver) {
      return await lock(entry, until, { signal: AbortSignal.timeout(HANDOVER_MS) });
    }
    // A duplicate, or a tab restored after a crash. Only in the second case does the lock stay free.
    const { held = [] } = await navigator.locks.query();
    if (held.some(({ name }) => name === `pagehand:${entry.turnId}`)) return false;
    await pause(HANDOVER_MS, until);
    return await lock(entry, until, { ifAvailable: true });
  } catch {
    return entry.handedOver === true;
  }
}
