// Deleting a large conversation takes many statements, and a server may die between them. So one
// statement first marks it as deleted, and from then on no query finds any of it.
import { type Expression, type Kysely, type SqlBool, sql } from "kysely";
import type { Tables } from "./tables.js";

/** The mark is to have this for an owner, so a query for some user's conversations needs no more. */
export const DELETED = "";

/** For a row with a `conversation_id`, such as a turn or a file: its conversation has no mark. */
export const isNotDeleted = sql<boolean>`not exists (
  select 1 from pagehand_conversations as marked
  where marked.id = conversation_id and marked.owner = ${sql.lit(DELETED)})`;

/** Gives the ids of the conversations that met `chosen`. */
export async function markAsDeleted(
  db: Kysely<Tables>,
  chosen: Expression<SqlBool>,
): Promise<string[]> {
  const rows = await db
    .updateTable("pagehand_conversations")
    .set({ owner: DELETED, user_id: null, tenant: null, title: JSON.stringify("") })
    .where(chosen)
    .returning("id")
    .execute();
  return rows.map(({ id }) => id);
}
