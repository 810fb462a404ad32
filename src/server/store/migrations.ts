import { type Kysely, sql } from "kysely";
import type { Database } from "./database.js";
import type { Tables } from "./tables.js";

/** The nth entry takes the schema to version n. A released entry never changes. */
const MIGRATIONS: string[][] = [
  [
    `create table pagehand_conversations (
      id text primary key, owner text not null, title text not null,
      created_at bigint not null, updated_at bigint not null)`,
    "create index pagehand_conversations_by_owner on pagehand_conversations (owner, updated_at)",
    "create index pagehand_conversations_by_age on pagehand_conversations (updated_at)",
    `create table pagehand_turns (
      id text primary key,
      conversation_id text not null references pagehand_conversations (id) on delete cascade,
      position integer not null, revision integer not null, lease integer, due_at bigint,
      draft text, document text not null,
      unique (conversation_id, position))`,
    "create index pagehand_turns_by_due on pagehand_turns (due_at) where due_at is not null",
    "create table pagehand_catalogs (hash text primary key, document text not null)",
    `create table pagehand_catalog_keys (
      owner text not null, key text not null, hash text not null, used_at bigint not null,
      primary key (owner, key))`,
    "create index pagehand_catalog_keys_by_hash on pagehand_catalog_keys (hash)",
    "create index pagehand_catalog_keys_by_age on pagehand_catalog_keys (used_at)",
    "create table pagehand_counters (key text primary key, value bigint not null, expires_at bigint not null)",
  ],
];

export class NewerDatabaseError extends Error {
  override name = "NewerDatabaseError";

  constructor(version: number) {
    super(
      `The database was written by a newer release of Pagehand (schema ${version}; this one knows ${MIGRATIONS.length}). Upgrade Pagehand. The database was not changed.`,
    );
  }
}

/** Brings the schema up to date, all or nothing. Servers may do so at the same moment. */
export async function migrate({ db, hasSchema, exclusively }: Database): Promise<void> {
  async function versionIn(connection: Kysely<Tables>): Promise<number> {
    const row = await connection.selectFrom("pagehand_schema").select("version").executeTakeFirst();
    if (row && row.version > MIGRATIONS.length) throw new NewerDatabaseError(row.version);
    return row?.version ?? 0;
  }

  const found = (await hasSchema.execute(db)).rows[0]?.found;
  if (found && (await versionIn(db)) === MIGRATIONS.length) return;
  await exclusively(async (transaction) => {
    await sql`create table if not exists pagehand_schema (version integer not null)`.execute(
      transaction,
    );
    for (const statement of MIGRATIONS.slice(await versionIn(transaction)).flat()) {
      await sql.raw(statement).execute(transaction);
    }
    await transaction.deleteFrom("pagehand_schema").execute();
    await transaction
      .insertInto("pagehand_schema")
      .values({ version: MIGRATIONS.length })
      .execute();
  });
}
