import { defer, unlessAborted } from "../../base/waiting.js";
import type { OutboxEntry } from "../turn/turn-record.js";
import { inBrowser } from "./page-lifecycle.js";
import type { Cell, TabMemory } from "./tab-memory.js";

const REMEMBERED_TURNS = 30;

/** What the origin's pages tell each other of who has a turn. `inherit-turn.ts` decides by it. */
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

  /** Whether a page has handed the turn over, and none has taken it since. */
  isLeft(turnId: string): boolean {
    return (this.#unattended.get() ?? []).includes(turnId);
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
}

export function lockName(turnId: string): string {
  return `pagehand:${turnId}`;
}
