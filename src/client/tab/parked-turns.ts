import type { OutboxEntry } from "../turn/turn-record.js";
import { toEntry } from "./outbox.js";
import type { Cell } from "./tab-memory.js";

/** The server waits for a page no longer than this by default. */
const KEEP_MS = 24 * 3_600_000;

/**
 * The undelivered results of a user whom the server has stopped knowing, as when a session runs
 * out. They are kept without the conversation's words, and go on only for the same user.
 */
export interface Parked {
  owner: string;
  until: number;
  entries: OutboxEntry[];
}

/** Keeps the turns that have results, and returns them. */
export function park(cell: Cell<Parked>, owner: string, turns: OutboxEntry[]): OutboxEntry[] {
  const entries = turns
    .filter(({ results }) => Object.keys(results).length > 0)
    .map((turn) => ({ ...toEntry(turn), text: "", files: undefined }));
  if (entries.length > 0) cell.set({ owner, until: Date.now() + KEEP_MS, entries });
  return entries;
}
