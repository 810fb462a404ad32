import { type RawBuilder, sql } from "kysely";
import { letOthersRun } from "../base/pacer.js";
import type { Store } from "../turn/store.js";
import { deleteCatalogsOf, pruneCatalogs } from "./catalog-queries.js";
import type { Database } from "./database.js";
import { deleteInPieces, shrinkFiles } from "./delete-in-pieces.js";
import { DELETED, markAsDeleted } from "./deleted-mark.js";
import { pruneFiles } from "./file-queries.js";
import type { LedgerQueries } from "./ledger/ledger.js";
import { pruneVectors } from "./vector-queries.js";

const HOUR = 3_600_000;

/** Conversations are deleted in batches, so that none holds the database for long. */
const BATCH = 10;

export interface DeletionQueries
  extends Pick<Store, "deleteConversation" | "deleteOwner" | "prune"> {
  /** Deletes what is left of conversations that are marked as deleted, as after a crash. */
  finishDeletions(): Promise<void>;
}

export function deletionQueries(database: Database, ledger: LedgerQueries): DeletionQueries {
  const { db, now, notify } = database;

  /** Deletes the conversations that meet `chosen`, and gives the ids of their unfinished turns. */
  async function deleteConversations(chosen: RawBuilder<boolean>): Promise<string[]> {
    const batch = db
      .selectFrom("pagehand_conversations")
      .select("id")
      .where(chosen)
      // Without an order, PostgreSQL may read the whole table for each batch of a large user.
      .orderBy("updated_at", "desc")
      .limit(BATCH);
    const unfinished: string[] = [];
    for (;;) {
      const ids = (await batch.execute()).map(({ id }) => id);
      if (ids.length === 0) return unfinished;
      await ledger.keepingFigures(ids, async () => {
        // Asked again, since a message that has come meanwhile keeps an idle conversation.
        const marked = await markAsDeleted(db, sql`id in (${sql.join(ids)}) and ${chosen}`);
        if (marked.length === 0) return;
        const turnIds = await findUnfinishedTurns(marked);
        notify(turnIds);
        unfinished.push(...turnIds);
        await deleteInPieces(db, marked);
      });
      if (ids.length < BATCH) return unfinished;
      await letOthersRun();
    }
  }

  async function findUnfinishedTurns(conversationIds: string[]): Promise<string[]> {
    const turns = await db
      .selectFrom("pagehand_turns")
      .select("id")
      .where("conversation_id", "in", conversationIds)
      .where("due_at", "is not", null)
      .execute();
    return turns.map(({ id }) => id);
  }

  async function finishDeletions(): Promise<void> {
    await deleteConversations(sql`owner = ${DELETED}`);
  }

  return {
    finishDeletions,

    deleteConversation: (id) => deleteConversations(sql`id = ${id}`),

    async deleteOwner(owner, tenant) {
      // An earlier try may have left some of this owner's, which no longer say whose they were.
      await finishDeletions();
      const isOwned = sql<boolean>`owner = ${owner}`;
      if (tenant !== undefined) return deleteConversations(sql`${isOwned} and tenant = ${tenant}`);
      const turnIds = await deleteConversations(isOwned);
      await shrinkFiles(db, isOwned);
      await deleteCatalogsOf(db, owner);
      await db.transaction().execute(async (transaction) => {
        await transaction.deleteFrom("pagehand_files").where(isOwned).execute();
        await transaction
          .deleteFrom("pagehand_counters")
          .where("key", "like", `%:${owner}`)
          .execute();
      });
      return turnIds;
    },

    async prune(retentionMs) {
      await finishDeletions();
      await db
        .deleteFrom("pagehand_counters")
        .where("expires_at", "<", sql<number>`${now} - ${HOUR}`)
        .execute();
      await pruneCatalogs(database);
      await pruneVectors(database);
      await pruneFiles(database, retentionMs);
      if (retentionMs !== undefined)
        await deleteConversations(sql`updated_at < ${now} - ${retentionMs}`);
    },
  };
}
