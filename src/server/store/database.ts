import type { Kysely, RawBuilder } from "kysely";
import type { Tables } from "./tables.js";

export type DatabaseKind = "sqlite" | "postgres";

/** It may be run again after a rollback, so it must do nothing but query the `db` that it is given. */
export type Work<Result> = (db: Kysely<Tables>) => Promise<Result>;

/**
 * A write is `synced` by default: it is on the disk when it resolves. A power cut may undo an
 * `unsynced` one, but only until the next synced write, which takes all earlier ones with it.
 */
export type Durability = "synced" | "unsynced";

/** The little that differs between SQLite and PostgreSQL. The queries and migrations are shared. */
export interface Database {
  kind: DatabaseKind;
  db: Kysely<Tables>;
  /** The database's own clock, in ms since 1970. */
  now: RawBuilder<number>;
  hasTable(name: keyof Tables): Promise<boolean>;
  /** Runs `work` in a transaction that no other server's migration overlaps. */
  exclusively(work: (db: Kysely<Tables>) => Promise<void>): Promise<void>;
  /** Runs one statement that writes. In SQLite, it shares its commit with others of the same moment. */
  write<Result>(work: Work<Result>, durability?: Durability): Promise<Result>;
  /** The same for several statements, of which all take effect or none. */
  writeAll<Result>(work: Work<Result>, durability?: Durability): Promise<Result>;
  /** Holds a connection whose writes are unsynced, for work that makes its own transactions. */
  withoutDiskWait<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result>;
  /** Called once the schema is known to be ours to change. */
  prepare(onChange: (turnId: string) => void): Promise<void>;
  /** Tells the other servers, without waiting and without any promise that they hear it. */
  notify(turnIds: string[]): void;
  close(): Promise<void>;
}
