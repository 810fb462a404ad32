import { pause } from "../../base/waiting.js";
import type { OutboxEntry } from "../turn/turn-record.js";
import { toEntry } from "./outbox.js";
import type { Cell } from "./tab-memory.js";

/** The server waits for a page no longer than this by default. */
const KEEP_MS = 24 * 3_600_000;

const FIRST_LOOK_MS = 1_000;
const LONGEST_LOOK_MS = 30_000;

export interface Parked {
  owner: string;
  until: number;
  entries: OutboxEntry[];
}

/**
 * The undelivered results of a user whom the server has stopped knowing, as when a session runs
 * out. They are kept without the conversation's words, and go on only for the same user.
 */
export class ParkedTurns {
  readonly #cell: Cell<Parked>;

  constructor(cell: Cell<Parked>) {
    this.#cell = cell;
  }

  /** Keeps the turns that have results, and returns them. */
  park(owner: string, turns: OutboxEntry[]): OutboxEntry[] {
    const entries = turns
      .filter(({ results }) => Object.keys(results).length > 0)
      .map((turn) => ({ ...toEntry(turn), text: "", files: undefined }));
    if (entries.length > 0) this.#cell.set({ owner, until: Date.now() + KEEP_MS, entries });
    return entries;
  }

  /** Empties it, and returns the turns if they are this user's. */
  take(owner: string | undefined): OutboxEntry[] {
    const parked = this.#cell.get();
    if (!parked) return [];
    this.#cell.set(undefined);
    return parked.owner === owner && Date.now() < parked.until ? parked.entries : [];
  }

  /** Has the server asked who the user is, less and less often, for as long as anything is parked. */
  async awaitUser(ask: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
    for (let ms = FIRST_LOOK_MS; !signal.aborted; ms = Math.min(ms * 1.5, LONGEST_LOOK_MS)) {
      const parked = this.#cell.get();
      if (!parked) return;
      if (Date.now() >= parked.until) return void this.take(undefined);
      await ask().catch(() => {});
      await pause(ms, signal);
    }
  }
}
