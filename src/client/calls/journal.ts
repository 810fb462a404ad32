import { randomId } from "../../base/random-id.js";
import type { Outcome } from "../../protocol/outcome.js";
import { withStore } from "./journal-store.js";

/** Longer than a turn can wait. */
const KEEP_MS = 3 * 24 * 3_600_000;

/** That a call was started, and how it ended. */
export interface JournalRecord {
  /** Names the one claim that may start the handler. */
  token: string;
  outcome?: Outcome;
}

/** One object per turn, by turn id, in the store `turns` of database version 1. */
interface TurnJournal {
  id: string;
  createdAt: number;
  calls: Record<string, JournalRecord>;
  /** No further call may be claimed. */
  sealed?: boolean;
}

/** Reads and changes a turn's journal in one atomic step. */
type Change<Value> = (journal: TurnJournal | undefined, save: (next: TurnJournal) => void) => Value;

/**
 * What makes a handler run at most once: a call starts only after its claim has been committed.
 * IndexedDB shares the claims between the pages and tabs of an origin. Where it fails, the journal
 * lives in memory under an id of its own, so no other page runs the calls that bear that id.
 */
export class Journal {
  /** The stamp on the calls that this page may run. */
  readonly id: string;
  readonly #transact: <Value>(change: Change<Value>) => Promise<Value>;

  private constructor(id: string, transact: <Value>(change: Change<Value>) => Promise<Value>) {
    this.id = id;
    this.#transact = transact;
  }

  static async open(name: string, turnId: string): Promise<Journal> {
    const fresh: TurnJournal = { id: randomId(), createdAt: Date.now(), calls: {} };
    const stored = <Value>(change: Change<Value>): Promise<Value> =>
      withStore(name, (store, answer) => {
        const read = store.get(turnId);
        read.onsuccess = () => answer(change(read.result, (next) => store.put(next, turnId)));
      });
    try {
      const id = await stored((journal, save) => {
        if (!journal) save(fresh);
        return (journal ?? fresh).id;
      });
      return new Journal(id, stored);
    } catch {
      return Journal.inMemory();
    }
  }

  static inMemory(): Journal {
    const journal: TurnJournal = { id: randomId(), createdAt: Date.now(), calls: {} };
    return new Journal(journal.id, async (change) => change(journal, () => {}));
  }

  /** Deletes the journals of these turns, and any that a closed tab left behind. */
  static async discard(name: string, turnIds: string[]): Promise<void> {
    await withStore<void>(name, (store) => {
      const walk = store.openCursor();
      walk.onsuccess = () => {
        const cursor = walk.result;
        if (!cursor) return;
        const old = cursor.value.createdAt < Date.now() - KEEP_MS;
        if (old || turnIds.includes(cursor.key as string)) cursor.delete();
        cursor.continue();
      };
    }).catch(() => {});
  }

  /** The records by call id, or undefined if the journal has been erased or can't be read. */
  read(): Promise<TurnJournal["calls"] | undefined> {
    return this.#transact((journal) => (journal?.id === this.id ? journal.calls : undefined)).catch(
      () => undefined,
    );
  }

  /**
   * Refuses all later claims, in every tab, so the calls that have no record now will never start.
   * Resolves with the records, or undefined if the journal has been erased or can't be written.
   */
  seal(): Promise<TurnJournal["calls"] | undefined> {
    return this.#transact((journal, save) => {
      if (journal?.id !== this.id) return undefined;
      journal.sealed = true;
      save(journal);
      return journal.calls;
    }).catch(() => undefined);
  }

  /**
   * Resolves with whether this claim is the one. It may replace a `released` one, whose page
   * went away before it started the handler. Rejects if the journal can't be written.
   */
  claim(callId: string, token: string, released: string[]): Promise<boolean> {
    return this.#transact((journal, save) => {
      if (journal?.id !== this.id || journal.sealed) return false;
      const earlier = journal.calls[callId];
      if (earlier && !released.includes(earlier.token)) return false;
      journal.calls[callId] = { token };
      save(journal);
      return true;
    });
  }

  /** A failure does no harm: the outbox has the outcome too, and the claim still stands. */
  async record(callId: string, outcome: Outcome): Promise<void> {
    await this.#transact((journal, save) => {
      if (!journal) return;
      journal.calls[callId] = { token: "", outcome };
      save(journal);
    }).catch(() => {});
  }
}
