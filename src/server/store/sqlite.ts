import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from "kysely";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { pause } from "../../protocol/waiting.js";
import type { Database } from "./database.js";
import type { Tables } from "./tables.js";

export function openSqlite(path: string): Database {
  if (path !== ":memory:") {
    mkdirSync(dirname(path), { recursive: true });
    // Conversations are for the server's user alone. SQLite gives its other files the same mode.
    closeSync(openSync(path, "a", 0o600));
  }
  const connection = new Libsql(path);
  connection.exec(
    "pragma busy_timeout = 5000; pragma foreign_keys = on; pragma secure_delete = on",
  );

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
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });

  return {
    db,
    now: sql<number>`cast(unixepoch('subsec') * 1000 as integer)`,
    hasSchema: sql`select count(*) as found from sqlite_master where name = 'pagehand_schema'`,
    exclusively: (work) => db.transaction().execute(work),
    async prepare() {
      // Changing the journal mode doesn't wait for a process that starts at the same moment.
      for (let tries = 1; ; tries++) {
        try {
          // With less than `full`, a power cut could undo the mark that a tool has started.
          return void connection.exec("pragma journal_mode = wal; pragma synchronous = full");
        } catch (error) {
          if (tries === 20) throw error;
          await pause(50);
        }
      }
    },
    notify() {},
    close: () => db.destroy(),
  };
}
