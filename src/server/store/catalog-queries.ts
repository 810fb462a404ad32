import { type Kysely, sql } from "kysely";
import { pacer } from "../base/pacer.js";
import type { Store } from "../turn/store.js";
import type { Database } from "./database.js";
import { precompile } from "./precompile.js";
import type { Tables } from "./tables.js";

const HOUR = 3_600_000;

/** How long a catalog is kept without use. */
const UNUSED_MS = 30 * 24 * HOUR;

/**
 * Marking a key as used costs a write, so it is done only once an hour, or when this many of the
 * owner's keys have been used since and it is drifting towards being dropped.
 */
const NEWER_KEYS = 10;

/** One upload looks at no more of the owner's oldest keys than this, however many have to stay. */
const DROPS_PER_UPLOAD = 4;

interface CatalogKey {
  owner: string;
  key: string;
}

export type CatalogQueries = Pick<Store, "findCatalog" | "readCatalog" | "saveCatalog">;

/**
 * Whether an unfinished turn of the key's owner names its catalog. Its body is searched as
 * text, since PostgreSQL refuses to parse JSON that holds a NUL.
 */
const isNeeded = sql<boolean>`exists (
  select 1 from pagehand_conversations as conversations
  join pagehand_turns as turns on turns.conversation_id = conversations.id
  where conversations.owner = pagehand_catalog_keys.owner and turns.due_at is not null
    and turns.body like '%' || pagehand_catalog_keys.hash || '%')`;

/** A catalog is stored once under its hash, and kept for as long as some owner's key names it. */
export function catalogQueries({ db, now, writeAll }: Database): CatalogQueries {
  const byKey = precompile(db, ({ owner, key }: CatalogKey) =>
    db
      .selectFrom("pagehand_catalog_keys as keys")
      .innerJoin("pagehand_catalogs as catalogs", "catalogs.hash", "keys.hash")
      .select([
        "keys.hash",
        sql`used_at < ${now} - ${HOUR} or ${NEWER_KEYS} <= (
          select count(*) from pagehand_catalog_keys as newer
          where newer.owner = keys.owner and newer.used_at > keys.used_at)`.as("idle"),
      ])
      .where("owner", "=", owner)
      .where("key", "=", key),
  );
  const dropKeys = precompile(db, ({ owner, key, others }: CatalogKey & { others: number }) => {
    const otherKeys = db
      .selectFrom("pagehand_catalog_keys")
      .select("key")
      .where("owner", "=", owner)
      .where("key", "!=", key);
    const oldest = otherKeys
      .where("key", "not in", otherKeys.orderBy("used_at", "desc").limit(others))
      .orderBy("used_at")
      .limit(DROPS_PER_UPLOAD);
    return db
      .deleteFrom("pagehand_catalog_keys")
      .where("owner", "=", owner)
      .where(({ eb, or }) => or([eb("key", "=", key), eb("key", "in", oldest)]))
      .returning(["key", "hash", isNeeded.as("needed")]);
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

  return {
    async findCatalog(owner, key) {
      const [row] = (await byKey({ owner, key })).rows;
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
      const query = db.selectFrom("pagehand_catalogs").select("document").where("hash", "=", hash);
      return (await query.executeTakeFirst())?.document;
    },

    // The synced write of the turn that names it follows. A page whose key is unknown uploads again.
    saveCatalog: (catalog, keep) =>
      writeAll(async (transaction) => {
        const dropped = (await dropKeys({ ...catalog, others: keep - 1 }, transaction)).rows;
        // What a turn still needs goes back in as newly used, under another key if its own is taken.
        for (const { key, hash } of dropped.filter(({ needed }) => needed)) {
          const keptAs = key === catalog.key ? `replaced:${hash}` : key;
          await insertKey({ owner: catalog.owner, key: keptAs, hash }, transaction);
        }
        const inserted = await insertCatalog(catalog, transaction);
        await insertKey(catalog, transaction);
        await deleteUnnamed(transaction, dropped);
        return Boolean(inserted.numAffectedRows);
      }, "unsynced"),
  };
}

/** One at a time, since each may have megabytes. */
export async function deleteCatalogsOf(db: Kysely<Tables>, owner: string): Promise<void> {
  const pace = pacer();
  const keys = db.selectFrom("pagehand_catalog_keys").select("key").where("owner", "=", owner);
  for (const { key } of await keys.execute()) {
    await db.transaction().execute(async (transaction) => {
      const deletion = transaction
        .deleteFrom("pagehand_catalog_keys")
        .where(({ and }) => and({ owner, key }));
      await deleteUnnamed(transaction, await deletion.returning("hash").execute());
    });
    await pace();
  }
}

export async function pruneCatalogs({ db, now }: Database): Promise<void> {
  const deletion = db
    .deleteFrom("pagehand_catalog_keys")
    .where("used_at", "<", sql<number>`${now} - ${UNUSED_MS}`)
    .where(({ not }) => not(isNeeded));
  await deleteUnnamed(db, await deletion.returning("hash").execute());
}

/** Deletes those of the deleted keys' catalogs that no other key names. */
async function deleteUnnamed(db: Kysely<Tables>, keys: { hash: string }[]): Promise<void> {
  for (const hash of new Set(keys.map((key) => key.hash))) {
    const named = db.selectFrom("pagehand_catalog_keys").select("hash").where("hash", "=", hash);
    await db
      .deleteFrom("pagehand_catalogs")
      .where("hash", "=", hash)
      .where(({ not, exists }) => not(exists(named)))
      .execute();
  }
}
