// A page gives no sign that it has registered all its functions. This and `new-view.ts` guess.
import { childController, pause } from "../../base/waiting.js";
import type { Catalog } from "../../protocol/catalog.js";
import type { Cell, TabMemory } from "./tab-memory.js";

/** How long registrations must rest before the page counts as set up. */
export const QUIET_MS = 100;
const POLL_MS = 25;

/** A stalled image must not hold a turn back for ever. */
const LOAD_MS = 10_000;

/** How long a page may go on registering, and how long a lazy route may take. */
const SET_UP_MS = 2_000;
const ROUTE_MS = 5_000;

export interface Registrations {
  /** When a function was last registered, on the `performance` clock. */
  readonly registeredAt: number;
  readonly catalog: Catalog;
  /** Resolves once the functions that the page has said are on their way have come. */
  readonly expected?: Promise<unknown>;
}

/** What a page had registered when it was left in the middle of a turn. */
interface LeftPage {
  path: string;
  functions: string[];
}

/** Resolves at the page's `load` event, or when the signal aborts. */
export async function pageLoaded(signal: AbortSignal): Promise<void> {
  if (document.readyState === "complete" || signal.aborted) return;
  const done = childController(signal);
  addEventListener("load", () => done.abort(), { signal: done.signal });
  await pause(LOAD_MS, done.signal);
  done.abort();
  done.release();
}

export class Readiness {
  readonly #page: Registrations;
  readonly #memory: TabMemory;
  readonly #left: Cell<LeftPage>;

  constructor(page: Registrations, memory: TabMemory) {
    this.#page = page;
    this.#memory = memory;
    this.#left = memory.tabCell("left");
  }

  /** For a page that is going away. */
  noteLeaving(isInTurn: boolean): void {
    const page = isInTurn ? { path: location.pathname, functions: this.#names() } : undefined;
    this.#left.set(page);
  }

  /**
   * Resolves once registrations have come to rest. Nothing tells whether a lazy route is still to
   * come, so a page that was reloaded in mid-turn first waits for the functions that it had.
   */
  async setUp(signal: AbortSignal): Promise<void> {
    const start = performance.now();
    const left = this.#memory.peek(() => this.#left.get());
    const expected = left?.path === location.pathname ? left.functions : [];
    const hasExpected = (): boolean => {
      const present = new Set(this.#names());
      return expected.every((name) => present.has(name));
    };
    await waitUntil(hasExpected, ROUTE_MS, signal);
    const lastNews = (): number => Math.max(start, this.#page.registeredAt);
    await waitUntil(() => performance.now() - lastNews() >= QUIET_MS, SET_UP_MS, signal);
    await this.#page.expected;
  }

  #names(): string[] {
    return this.#page.catalog.functions.map(({ name }) => name);
  }
}

/** Polls until `holds` is true, `mostMs` have passed or the signal aborts. It never rejects. */
export async function waitUntil(
  holds: () => boolean,
  mostMs: number,
  signal: AbortSignal,
): Promise<void> {
  const deadline = performance.now() + mostMs;
  while (!holds() && !signal.aborted && performance.now() < deadline) await pause(POLL_MS, signal);
}
