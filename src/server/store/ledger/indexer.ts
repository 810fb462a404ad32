import { setTimeout } from "node:timers/promises";
import { sql } from "kysely";
import type { Logger } from "../../base/logger.js";
import type { Database } from "../database.js";
import { Connection } from "./connection.js";
import { findUnrecorded, recordTurns, removeDeletedTurns, type SliceSize } from "./record-turns.js";
import { startNotingChanges } from "./schema.js";

/** SQLite's driver holds the event loop for as long as a slice takes. */
const SLICE: SliceSize = { turns: 20, bytes: 256 * 1024 };

/** Listing a turn or taking it off the tallies costs only a fraction of recording it. */
const LISTED_PER_TURN = 20;
const REMOVED_PER_TURN = 2;

const CHANGES_CHECKED_AT_ONCE = 500;

/** In the order of their urgency. */
type Work = "deletions" | "changes" | "listing" | "backlog";

export interface Progress {
  isCatchingUp: boolean;
  progress?: { done: number; total: number };
}

interface State {
  listed_up_to: string | null;
  total: number;
  done: number;
  has_deletions: unknown;
  has_changes: unknown;
  has_backlog: unknown;
}

/**
 * Keeps the ledger up to date, a slice at a time. A slice is one transaction that takes its work off
 * the lists and stores the result, so any number of servers may do this, and any may crash.
 */
export class Indexer {
  readonly #database: Database;
  readonly #connection: Connection;
  readonly #logger: Logger;
  readonly #size: SliceSize;
  /** This process's slices wait here, where they hold none of the pool's connections. */
  #lastSlice: Promise<unknown> = Promise.resolve();

  constructor(database: Database, logger: Logger, size = SLICE) {
    this.#database = database;
    this.#connection = new Connection(database.db, database.kind);
    this.#logger = logger;
    this.#size = size;
  }

  /** Works until nothing is left, but for no more than `slices`. The first call turns the ledger on. */
  async catchUp(slices: number): Promise<Progress> {
    for (let left = slices; ; left--) {
      const state = (await this.#readState()) ?? (await this.#turnOn());
      const work = nextWork(state);
      if (!work) return { isCatchingUp: false };
      if (left === 0) {
        const { done, total } = state;
        return { isCatchingUp: true, progress: done < total ? { done, total } : undefined };
      }
      await this.#do(work);
    }
  }

  /** Records what is new in conversations that are about to be deleted, if the ledger is on. */
  async recordConversations(ids: string[]): Promise<void> {
    if (!(await this.#readState())) return;
    for (let left = await findUnrecorded(this.#connection, ids); left.length > 0; ) {
      const next = left.slice(0, this.#size.turns);
      const taken = await this.#slice((connection) =>
        recordTurns(connection, next, this.#size, this.#logger),
      );
      // It takes none if someone else is deleting them.
      left = taken.size > 0 ? left.filter((id) => !taken.has(id)) : left.slice(next.length);
    }
  }

  /** Takes deleted turns' users and gaps off the tallies. Where the ledger was never on, that is one small read. */
  async removeDeleted(slices: number): Promise<void> {
    for (let left = slices; left > 0 && (await this.#readState())?.has_deletions; left--)
      await this.#do("deletions");
  }

  /** Once no server has a console, nothing else takes a deleted turn off the list of changes. */
  async dropDeletedChanges(): Promise<void> {
    for (let after = 0; ; ) {
      const rows = await this.#connection.run(sql<{ id: number }>`
        select id from pagehand_ledger_changes where id > ${after}
        order by id limit ${CHANGES_CHECKED_AT_ONCE}`);
      const last = rows.at(-1)?.id;
      if (last === undefined) return;
      await this.#connection.run(sql`
        delete from pagehand_ledger_changes where id > ${after} and id <= ${last}
          and not exists (select 1 from pagehand_turns where pagehand_turns.id = turn_id)`);
      after = last;
      await setTimeout(1);
    }
  }

  /** `order by` keeps PostgreSQL on the index, also when its statistics expect many deletions. */
  async #readState(): Promise<State | undefined> {
    const [state] = await this.#connection.run(sql<State>`
      select listed_up_to, total, done,
        (select id from pagehand_ledger_entries where turn_id is null order by turn_id limit 1) as has_deletions,
        (select max(id) from pagehand_ledger_changes) as has_changes,
        (select max(created_at) from pagehand_ledger_backlog) is not null as has_backlog
      from pagehand_ledger`);
    return state;
  }

  async #turnOn(): Promise<State> {
    const { exclusively, kind } = this.#database;
    await exclusively(async (transaction) => {
      if ((await sql`select 1 from pagehand_ledger`.execute(transaction)).rows.length > 0) return;
      await startNotingChanges(transaction, kind);
      await sql`insert into pagehand_ledger values ('', 0, 0)`.execute(transaction);
    });
    return (await this.#readState()) as State;
  }

  #slice<Result>(
    work: (connection: Connection, listedUpTo: string | null) => Promise<Result>,
  ): Promise<Result> {
    const { withoutDiskWait, kind } = this.#database;
    async function underLock(connection: Connection): Promise<Result> {
      // This is the ledger's lock. On SQLite, the transaction itself is one.
      const [state] = await connection.run(sql<Pick<State, "listed_up_to">>`
        select listed_up_to from pagehand_ledger ${kind === "postgres" ? sql`for update` : sql``}`);
      return work(connection, state?.listed_up_to ?? null);
    }

    const slice = this.#lastSlice.then(async () => {
      const start = performance.now();
      const result = await withoutDiskWait((held) =>
        held.transaction().execute((transaction) => underLock(new Connection(transaction, kind))),
      );
      // Turns get the event loop and SQLite's one write lock at least half of the time.
      await setTimeout(Math.min(performance.now() - start, 50));
      return result;
    });
    this.#lastSlice = slice.catch(() => {});
    return slice;
  }

  #do(work: Work): Promise<void> {
    const { turns } = this.#size;
    return this.#slice(async (connection, listedUpTo) => {
      if (work === "deletions") return removeDeletedTurns(connection, turns * REMOVED_PER_TURN);
      if (work === "listing")
        return listOlderTurns(connection, listedUpTo, turns * LISTED_PER_TURN);
      const ids = await (work === "changes" ? takeChanges : takeBacklog)(connection, turns);
      await recordTurns(connection, ids, this.#size, this.#logger);
    });
  }
}

function nextWork(state: State): Work | undefined {
  if (state.has_deletions) return "deletions";
  if (state.has_changes) return "changes";
  if (state.listed_up_to !== null) return "listing";
  return state.has_backlog ? "backlog" : undefined;
}

/** The latest first. A change that is committed meanwhile has a row of its own, which stays. */
async function takeChanges(connection: Connection, limit: number): Promise<string[]> {
  const rows = await connection.run(sql<{ id: number; turn_id: string }>`
    select id, turn_id from pagehand_ledger_changes order by id desc limit ${limit}`);
  const ids = rows.map(({ id }) => id);
  await connection.run(
    sql`delete from pagehand_ledger_changes where ${connection.isAmong("id", ids)}`,
  );
  return [...new Set(rows.map(({ turn_id }) => turn_id))];
}

/** Turns have no index by time, which every new one would pay for. The backlog is that index. */
async function listOlderTurns(
  connection: Connection,
  after: string | null,
  limit: number,
): Promise<void> {
  if (after === null) return;
  const rows = await connection.run(sql<{ created_at: number; turn_id: string }>`
    select created_at, id as turn_id from pagehand_turns where id > ${after} order by id limit ${limit}`);
  await connection.insert("pagehand_ledger_backlog", rows);
  const last = rows[limit - 1]?.turn_id ?? null;
  await connection.run(sql`
    update pagehand_ledger set listed_up_to = ${last}, total = total + ${rows.length}`);
}

/** The latest first, so that the days which the console opens on are whole soonest. */
async function takeBacklog(connection: Connection, limit: number): Promise<string[]> {
  const rows = await connection.run(sql<{ turn_id: string }>`
    delete from pagehand_ledger_backlog where (created_at, turn_id) in (
      select created_at, turn_id from pagehand_ledger_backlog
      order by created_at desc, turn_id desc limit ${limit})
    returning turn_id`);
  await connection.run(sql`update pagehand_ledger set done = done + ${rows.length}`);
  return rows.map(({ turn_id }) => turn_id);
}
