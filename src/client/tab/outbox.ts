import type { OutboxEntry } from "../turn/turn-record.js";
import type { Cell, TabMemory } from "./tab-memory.js";

const FIELDS = [
  "turnId",
  "conversationId",
  "text",
  "unsent",
  "files",
  "uploaded",
  "retry",
  "regenerate",
  "stop",
  "silent",
  "failure",
  "results",
  "answers",
  "report",
  "lastEvents",
  "released",
  "handedOver",
  "version",
] as const satisfies (keyof OutboxEntry)[];

/** In the stored format, `approved` lists server tools' calls that were approved as first asked. */
type StoredEntry = Omit<OutboxEntry, "answers"> & {
  approved: string[];
  answers?: OutboxEntry["answers"];
};

export function toEntry(turn: OutboxEntry): OutboxEntry {
  return Object.fromEntries(FIELDS.map((field) => [field, turn[field]])) as unknown as OutboxEntry;
}

export function isSameEntry(one: OutboxEntry, other: OutboxEntry): boolean {
  return FIELDS.every((field) => one[field] === other[field]);
}

/** The tab's unfinished turns, in `sessionStorage`, which is written at once and outlives the page. */
export class Outbox {
  readonly #cell: Cell<StoredEntry[]>;

  constructor(memory: TabMemory) {
    this.#cell = memory.tabCell("outbox");
  }

  read(): OutboxEntry[] {
    return (this.#cell.get() ?? []).map(({ approved, answers, ...entry }) => {
      const approvals = approved.map((id) => [id, { round: 0, value: { approved: true } }]);
      return { ...entry, answers: { ...Object.fromEntries(approvals), ...answers } };
    });
  }

  /** If they don't fit, the entries go without their results, which the journal has too. */
  write(turns: OutboxEntry[]): void {
    const entries = turns.map((turn) => ({ ...toEntry(turn), approved: [] }));
    const fits = this.#cell.set(entries.length > 0 ? entries : undefined);
    if (!fits && entries.length > 0)
      this.#cell.set(entries.map((entry) => ({ ...entry, results: {} })));
  }

  /**
   * Adds what the tab's last page has written since the turn was read from here. A page that comes
   * back from the cache gets its `pageshow` before the page that it replaces gets its `pagehide`.
   */
  catchUp<Turn extends OutboxEntry>(turn: Turn): Turn {
    const stored = this.read().find(({ turnId }) => turnId === turn.turnId);
    const isNewer = stored?.handedOver && stored.version > turn.version;
    return isNewer ? { ...turn, ...toEntry(stored), stop: stored.stop || turn.stop } : turn;
  }
}
