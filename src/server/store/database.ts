import type { Kysely, RawBuilder } from "kysely";
import type { Tables } from "./tables.js";

export type DatabaseKind = "sqlite" | "postgres";

/** The little that differs between SQLite and PostgreSQL. The queries and migrations are shared. */
export interface Database {
  kind: DatabaseKind;
  db: Kysely<Tables>;
  /** The database's own clock, in ms since 1970. */
  now: RawBuilder<number>;
  /** Whether the table of the schema's version exists. */
  hasSchema: RawBuilder<{ found: unknown }>;
  /** Runs `work` in a transaction that no other server's migration overlaps. */
  exclusively(work: (db: Kysely<Tables>) => Promise<void>): Promise<void>;
  /** Runs writes that a power cut may undo, such as counts, without waiting for the disk. */
  withoutDiskWait<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result>;
  /** Called once the schema is known to be ours to change. */
  prepare(onChange: (turnId: string) => void): Promise<void>;
  /** Tells the other servers, without waiting and without any promise that they hear it. */
  notify(turnIds: string[]): void;
  close(): Promise<void>;
}
