import { type Kysely, sql } from "kysely";
import type { Logger } from "../base/logger.js";
import type { Database } from "./database.js";
import { toSchema1 } from "./schema-1.js";
import { createResultsTable, toSchema2 } from "./schema-2.js";
import type { Tables } from "./tables.js";

/** The nth entry takes the schema to version n. What a released entry writes never changes. */
const MIGRATIONS = [toSchema1, toSchema2];

class NewerDatabaseError extends Error {
  override name = "NewerDatabaseError";

  constructor(version: number) {
    super(
      `The database was written by a newer release of Pagehand (schema ${version}; this one knows ${MIGRATIONS.length}). Upgrade Pagehand. The database was not changed.`,
    );
  }
}

/** Brings the schema up to date, all or nothing. Servers may do so at the same moment. */
export async function migrate(
  { kind, db, hasTable, exclusively }: Database,
  logger: Logger,
): Promise<void> {
  async function versionIn(connection: Kysely<Tables>): Promise<number> {
    const row = await connection.selectFrom("pagehand_schema").select("version").executeTakeFirst();
    if (row && row.version > MIGRATIONS.length) throw new NewerDatabaseError(row.version);
    return row?.version ?? 0;
  }

  if ((await hasTable("pagehand_schema")) && (await versionIn(db)) === MIGRATIONS.length) {
    // Builds from before schema 2 was released made it without this table.
    if (!(await hasTable("pagehand_results"))) await exclusively(createResultsTable);
    return;
  }
  await exclusively(async (transaction) => {
    await sql`create table if not exists pagehand_schema (version integer not null)`.execute(
      transaction,
    );
    const version = await versionIn(transaction);
    if (version > 0 && version < MIGRATIONS.length) {
      const versions = { from: version, to: MIGRATIONS.length };
      logger.warn(versions, "upgrading the database; requests wait until that is done");
    }
    for (const migration of MIGRATIONS.slice(version)) await migration(transaction, kind);
    await transaction.deleteFrom("pagehand_schema").execute();
    await transaction
      .insertInto("pagehand_schema")
      .values({ version: MIGRATIONS.length })
      .execute();
  });
}
