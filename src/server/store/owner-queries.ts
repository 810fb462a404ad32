import { type Kysely, type Selectable, sql } from "kysely";
import type { Conversation } from "../../protocol/wire.js";
import type { Store } from "../turn/store.js";
import type { CounterQueries } from "./counter-queries.js";
import type { Database } from "./database.js";
import { precompile } from "./precompile.js";
import type { Tables } from "./tables.js";
import type { TurnQueries } from "./turn-queries.js";

const HOUR = 3_600_000;

/** An unused catalog is kept far longer than a turn may wait on it. */
const CATALOG_MS = 30 * 24 * HOUR;

/** Deletions go in batches, so that none holds the database for long. */
const BATCH = 500;

interface CatalogKey {
  owner: string;
  key: string;
}

type OwnerQueries = Omit<Store, keyof TurnQueries | keyof CounterQueries | "onChange" | "close">;

/** Conversations and catalogs, and the deletion of all that an owner has. */
export function ownerQueries({ db, now, notify }: Database): OwnerQueries {
  const conversations = db.selectFrom("pagehand_conversations");

  const catalogByKey = precompile(db, ({ owner, key }: CatalogKey) =>
    db
      .selectFrom("pagehand_catalog_keys as keys")
      .innerJoin("pagehand_catalogs as catalogs", "catalogs.hash", "keys.hash")
      .select(["keys.hash", sql`used_at < ${now} - ${HOUR}`.as("idle")])
      .where("owner", "=", owner)
      .where("key", "=", key),
  );

  const dropKeys = precompile(db, ({ owner, key, others }: CatalogKey & { others: number }) => {
    const newest = db
      .selectFrom("pagehand_catalog_keys")
      .select("key")
      .where("owner", "=", owner)
      .orderBy("used_at", "desc")
      .limit(others);
    return db
      .deleteFrom("pagehand_catalog_keys")
      .where("owner", "=", owner)
      .where(({ eb, or }) => or([eb("key", "=", key), eb("key", "not in", newest)]))
      .returning("hash");
  });
  const insertCatalog = precompile(db, ({ hash, json }: { hash: string; json: string }) =>
    db
      .insertInto("pagehand_catalogs")
      .values({ hash, document: json })
      .onConflict((conflict) => conflict.doNothing()),
  );
  const insertKey = precompile(db, ({ owner, key, hash }: CatalogKey & { hash: string }) =>
    db
      .insertInto("pagehand_catalog_keys")
      .values({ owner, key, hash, used_at: now })
      .onConflict((conflict) => conflict.columns(["owner", "key"]).doUpdateSet({ hash })),
  );

  async function deleteConversations(column: "id" | "owner", value: string): Promise<string[]> {
    const unfinished = await db
      .selectFrom("pagehand_turns")
      .select("id")
      .where("conversation_id", "in", conversations.select("id").where(column, "=", value))
      .where("due_at", "is not", null)
      .execute();
    await db.deleteFrom("pagehand_conversations").where(column, "=", value).execute();
    const ids = unfinished.map(({ id }) => id);
    notify(ids);
    return ids;
  }

  return {
    async getConversation(owner, id) {
      const row = await conversations
        .selectAll()
        .where("id", "=", id)
        .where("owner", "=", owner)
        .executeTakeFirst();
      return row && toConversation(row);
    },

    async listConversations(owner, { limit, offset }) {
      const rows = await conversations
        .selectAll()
        .where("owner", "=", owner)
        .orderBy("updated_at", "desc")
        .orderBy("id")
        .limit(limit)
        .offset(offset)
        .execute();
      return rows.map(toConversation);
    },

    async countConversations(owner) {
      const query = conversations
        .select(db.fn.countAll<number>().as("count"))
        .where("owner", "=", owner);
      return (await query.executeTakeFirstOrThrow()).count;
    },

    deleteConversation: (id) => deleteConversations("id", id),

    async deleteOwner(owner) {
      const turnIds = await deleteConversations("owner", owner);
      await db.transaction().execute(async (transaction) => {
        const keys = await transaction
          .deleteFrom("pagehand_catalog_keys")
          .where("owner", "=", owner)
          .returning("hash")
          .execute();
        await deleteUnused(transaction, keys);
        await transaction
          .deleteFrom("pagehand_counters")
          .where("key", "like", `%:${owner}`)
          .execute();
      });
      return turnIds;
    },

    async findCatalog(owner, key) {
      const [row] = (await catalogByKey({ owner, key })).rows;
      if (row?.idle) {
        await db
          .updateTable("pagehand_catalog_keys")
          .set({ used_at: now })
          .where("owner", "=", owner)
          .where("key", "=", key)
          .execute();
      }
      return row?.hash;
    },

    async readCatalog(hash) {
      return (
        await db
          .selectFrom("pagehand_catalogs")
          .select("document")
          .where("hash", "=", hash)
          .executeTakeFirst()
      )?.document;
    },

    saveCatalog: (catalog, keep) =>
      db.transaction().execute(async (transaction) => {
        const dropped = await dropKeys({ ...catalog, others: keep - 1 }, transaction);
        const inserted = await insertCatalog(catalog, transaction);
        await insertKey(catalog, transaction);
        await deleteUnused(transaction, dropped.rows);
        return Boolean(inserted.numAffectedRows);
      }),

    async prune(retentionMs) {
      await db
        .deleteFrom("pagehand_counters")
        .where("expires_at", "<", sql<number>`${now} - ${HOUR}`)
        .execute();
      const keys = await db
        .deleteFrom("pagehand_catalog_keys")
        .where("used_at", "<", sql<number>`${now} - ${CATALOG_MS}`)
        .returning("hash")
        .execute();
      await deleteUnused(db, keys);
      if (retentionMs === undefined) return;

      const idle = conversations
        .select("id")
        .where("updated_at", "<", sql<number>`${now} - ${retentionMs}`)
        .limit(BATCH);
      const deletion = db.deleteFrom("pagehand_conversations").where("id", "in", idle);
      while ((await deletion.executeTakeFirstOrThrow()).numDeletedRows)
        await new Promise(setImmediate);
    },

    async ping() {
      await db.selectFrom("pagehand_schema").select("version").execute();
    },
  };
}

/** Deletes those of the catalogs that no key names any more. */
async function deleteUnused(db: Kysely<Tables>, keys: { hash: string }[]): Promise<void> {
  for (const hash of new Set(keys.map((key) => key.hash))) {
    const named = db.selectFrom("pagehand_catalog_keys").select("hash").where("hash", "=", hash);
    await db
      .deleteFrom("pagehand_catalogs")
      .where("hash", "=", hash)
      .where(({ not, exists }) => not(exists(named)))
      .execute();
  }
}

function toConversation(row: Selectable<Tables["pagehand_conversations"]>): Conversation {
  return {
    id: row.id,
    title: JSON.parse(row.title),
    createdAt: new Date(row.created_at).toISOString(),
    updatedAt: new Date(row.updated_at).toISOString(),
  };
}
