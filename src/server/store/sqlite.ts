import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import {
  type CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type QueryResult,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
  sql,
} from "kysely";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { pause } from "../../base/waiting.js";
import type { Database, Work } from "./database.js";
import { GroupCommit } from "./group-commit.js";
import type { Tables } from "./tables.js";

const BUSY_MS = 5_000;

/** Waits for another process's write on a timer. SQLite's own waiting would block the event loop. */
class PatientDriver extends SqliteDriver {
  #patient: DatabaseConnection | undefined;
  /** Of whoever holds the connection. There is only one, and queries queue for it. */
  #deadline = 0;

  override async acquireConnection(): Promise<DatabaseConnection> {
    // The time in the queue counts.
    const deadline = performance.now() + BUSY_MS;
    const connection = await super.acquireConnection();
    this.#deadline = deadline;
    this.#patient ??= {
      streamQuery: (query) => connection.streamQuery(query),
      executeQuery: (query) => this.#executeWhenFree(connection, query),
    };
    return this.#patient;
  }

  async #executeWhenFree<Row>(
    connection: DatabaseConnection,
    query: CompiledQuery,
  ): Promise<QueryResult<Row>> {
    for (let ms = 1; ; ms = Math.min(2 * ms, 25)) {
      try {
        return await connection.executeQuery<Row>(query);
      } catch (error) {
        const isBusy = String((error as { code?: string }).code).startsWith("SQLITE_BUSY");
        if (!isBusy || performance.now() > this.#deadline) throw error;
        await pause(ms);
      }
    }
  }
}

export function openSqlite(path: string): Database {
  if (path !== ":memory:") {
    mkdirSync(dirname(path), { recursive: true });
    // Conversations are for the server's user alone. SQLite gives its other files the same mode.
    closeSync(openSync(path, "a", 0o600));
  }
  const connection = new Libsql(path);
  connection.exec("pragma busy_timeout = 0; pragma foreign_keys = on; pragma secure_delete = on");

  // Kysely prepares each query anew, which costs more than running it.
  const statements = new LRUCache<string, SqliteStatement>({
    max: 200,
    memoMethod: (text) => connection.prepare(text) as unknown as SqliteStatement,
  });
  const database: SqliteDatabase = {
    // A transaction that starts as a reader can't wait for another process's write, and fails.
    prepare: (text) => statements.memo(text === "begin" ? "begin immediate" : text),
    close: () => void connection.close(),
  };
  const dialect = new SqliteDialect({ database });
  dialect.createDriver = () => new PatientDriver({ database });
  const db = new Kysely<Tables>({ dialect });
  /** Until then the file may be a newer release's, which closing must leave as it is. */
  let isPrepared = false;

  function withoutDiskWait<Result>(work: Work<Result>): Promise<Result> {
    return db.connection().execute((held) => {
      connection.exec("pragma synchronous = normal");
      return work(held).finally(() => connection.exec("pragma synchronous = full"));
    });
  }

  const group = new GroupCommit((work, durability) => {
    const commit: Work<void> = (on) => on.transaction().execute(work);
    return durability === "synced" ? commit(db) : withoutDiskWait(commit);
  });

  return {
    kind: "sqlite",
    db,
    now: sql<number>`cast(unixepoch('subsec') * 1000 as integer)`,
    async hasTable(name) {
      const { rows } = await sql`select 1 from sqlite_master where name = ${name}`.execute(db);
      return rows.length > 0;
    },
    exclusively: (work) => db.transaction().execute(work),
    write: (work, durability) => group.add(work, durability),
    writeAll: (work, durability) => group.add(work, durability),
    withoutDiskWait,
    async prepare() {
      await sql`pragma journal_mode = wal`.execute(db);
      // With less than `full`, a power cut could undo the mark that a tool has started.
      await sql`pragma synchronous = full`.execute(db);
      isPrepared = true;
    },
    notify() {},
    async close() {
      await group.flush();
      // libsql really closes only when its statements are collected, and would leave the log unmerged.
      if (isPrepared) await sql`pragma wal_checkpoint(truncate)`.execute(db).catch(() => {});
      await db.destroy();
    },
  };
}
