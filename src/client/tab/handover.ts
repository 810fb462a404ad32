// Decides which page acts on a turn. A wrong answer can't run a handler twice, since the journal
// alone sees to that. It would only have the wrong tab ask for approvals, or none go on.
import { defer, pause, unlessAborted, within } from "../../base/waiting.js";
import type { OutboxEntry } from "../turn/turn-record.js";
import { inBrowser } from "./page-lifecycle.js";
import type { Cell, TabMemory } from "./tab-memory.js";

/** The wait for a handover is counted in looks, not in time, so that it stretches on a busy machine. */
const LOOKS = 40;
const LOOK_MS = 50;

/** A browser that doesn't say who holds a lock within this time counts as having no locks. */
const LOCK_QUERY_MS = 1_000;

const REMEMBERED_TURNS = 30;

export class Handover {
  /** By recent turn of this browser: the highest version that any tab has given it. */
  readonly #versions: Cell<Record<string, number>>;
  /** The turns that a page has handed over, and that no page has taken since. */
  readonly #unattended: Cell<string[]>;

  constructor(memory: TabMemory) {
    this.#versions = memory.sharedCell("versions");
    this.#unattended = memory.sharedCell("unattended");
  }

  /** Undefined for a turn that no tab of this browser has had. */
  latestVersion(turnId: string): number | undefined {
    return this.#versions.get()?.[turnId];
  }

  /** Tells the other tabs that the turn has changed hands. */
  publish({ turnId, version, handedOver }: OutboxEntry): void {
    const versions = Object.entries({ ...this.#versions.get(), [turnId]: version });
    this.#versions.set(Object.fromEntries(versions.slice(-REMEMBERED_TURNS)));
    const others = (this.#unattended.get() ?? []).filter((id) => id !== turnId);
    this.#unattended.set((handedOver ? [...others, turnId] : others).slice(-REMEMBERED_TURNS));
  }

  /** Shows the origin's other pages that this one has the turn, until the signal aborts. */
  hold(turnId: string, signal: AbortSignal): void {
    if (!inBrowser()) return;
    navigator.locks
      ?.request(lockName(turnId), { signal }, () => unlessAborted(defer().promise, signal))
      .catch(() => {});
  }

  /** Whether a tab of this browser had the turn, and none has it now. */
  async isUnattended(turnId: string): Promise<boolean> {
    if (!inBrowser() || this.latestVersion(turnId) === undefined) return false;
    const isLocked = await isHeld(turnId);
    return isLocked === undefined ? (this.#unattended.get() ?? []).includes(turnId) : !isLocked;
  }

  /**
   * Whether this page is to act on a turn that it found in the outbox, or only to watch it.
   * Duplicating a tab copies its outbox. The copy lacks the handover mark, or has an older version.
   */
  async inherits(readEntry: () => OutboxEntry, signal: AbortSignal): Promise<boolean> {
    const { turnId } = readEntry();
    const isCurrent = (): boolean => readEntry().version >= (this.latestVersion(turnId) ?? 0);
    for (let look = 0; look < LOOKS && !signal.aborted; look++) {
      // The lock is asked about last: doing so before the last page has let go of it would evict
      // that page from the back/forward cache.
      if (isCurrent() && readEntry().handedOver && !(await isHeld(turnId))) return true;
      await pause(LOOK_MS, signal);
    }
    // With no handover, this tab is a duplicate, or else its last page crashed and freed the lock.
    return (readEntry().handedOver || (await isHeld(turnId)) === false) && isCurrent();
  }
}

function lockName(turnId: string): string {
  return `pagehand:${turnId}`;
}

/** Undefined where there are no Web Locks, as on plain HTTP. */
async function isHeld(turnId: string): Promise<boolean | undefined> {
  if (!inBrowser()) return undefined;
  const locks = await within(LOCK_QUERY_MS, navigator.locks?.query()).catch(() => undefined);
  return locks?.held?.some(({ name }) => name === lockName(turnId));
}
