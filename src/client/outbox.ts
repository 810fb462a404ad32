import { defer, pause, unlessAborted } from "../base/waiting.js";
import type { Outcome } from "../protocol/outcome.js";
import { inBrowser } from "./page/page-lifecycle.js";
import type { TabMemory } from "./tab-memory.js";

/** The wait for a handover is counted in looks, not in time, so that it stretches on a busy machine. */
const LOOKS = 40;
const LOOK_MS = 50;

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
  /** True from when the acting page goes away until the next one takes the turn. */
  handedOver?: boolean;
  /** Goes up each time that a page hands it over, takes it or ends it, which leaves any copy behind. */
  version: number;
}

const lockName = ({ turnId }: OutboxEntry): string => `pagehand:${turnId}`;

export function setHandedOver(entry: OutboxEntry, memory: TabMemory, handedOver: boolean): void {
  entry.handedOver = handedOver;
  memory.versions = { ...memory.versions, [entry.turnId]: ++entry.version };
}

/** Shows the origin's other pages that this one has the turn, until `until` aborts. */
export function holdTurn(entry: OutboxEntry, until: AbortSignal): void {
  if (!inBrowser()) return;
  navigator.locks
    ?.request(lockName(entry), () => unlessAborted(defer().promise, until))
    .catch(() => {});
}

/**
 * Adds what the tab's last page has written since the entry was read. A page that comes back from
 * the cache gets its `pageshow` before the page that it replaces gets its `pagehide`.
 */
export function catchUp(entry: OutboxEntry, memory: TabMemory): OutboxEntry {
  const stored = memory.readOutbox<OutboxEntry>().find(({ turnId }) => turnId === entry.turnId);
  return Object.assign(entry, stored?.handedOver && stored);
}

/** Undefined where there are no Web Locks. */
async function isHeld(entry: OutboxEntry): Promise<boolean | undefined> {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return locks?.held?.some(({ name }) => name === lockName(entry));
}

/**
 * Whether this page is to act on a turn that it found in the outbox, or only to watch it.
 * A wrong answer can't run a handler twice: the journal sees to that.
 */
export async function inheritTurn(
  entry: OutboxEntry,
  memory: TabMemory,
  until: AbortSignal,
): Promise<boolean> {
  const isStale = (): boolean =>
    catchUp(entry, memory).version < Number(memory.versions[entry.turnId]);
  for (let look = 0; look < LOOKS && !until.aborted; look++) {
    // Asking about the lock before the last page has let go would evict that page from the cache.
    if (!isStale() && entry.handedOver && !(await isHeld(entry))) return true;
    await pause(LOOK_MS, until);
  }
  // With no handover, this tab is a duplicate, or else its last page crashed and left the lock free.
  return (entry.handedOver || (await isHeld(entry)) === false) && !isStale();
}
