import { randomBytes } from "node:crypto";
import { type Selectable, sql } from "kysely";
import type { Conversation } from "../../protocol/wire.js";
import { letOthersRun } from "../base/pacer.js";
import type { FileStore } from "../files/file-store.js";
import type { Store } from "../turn/store.js";
import { catalogQueries, deleteCatalogsOf, pruneCatalogs } from "./catalog-queries.js";
import type { CounterQueries } from "./counter-queries.js";
import type { Database } from "./database.js";
import { shrinkConversations, shrinkFiles } from "./delete-in-pieces.js";
import type { EditQueries } from "./edit-queries.js";
import { pruneFiles } from "./file-queries.js";
import type { LedgerQueries } from "./ledger/ledger.js";
import type { Tables } from "./tables.js";
import type { TurnQueries } from "./turn-queries.js";
import { NOT_REPLACED } from "./turn-row.js";
import { pruneVectors, type VectorQueries } from "./vector-queries.js";

const HOUR = 3_600_000;

/** Conversations are deleted in batches, so that none holds the database for long. */
const BATCH = 10;

const TRIAL_BYTES = 64 * 1024;

export interface WriteTrial {
  /** Commits as much as a large message takes, and deletes it again. */
  tryLargeWrite(): Promise<void>;
}

type OwnerQueries = Omit<
  Store,
  | keyof TurnQueries
  | keyof EditQueries
  | keyof CounterQueries
  | keyof VectorQueries
  | keyof FileStore
  | "records"
  | "onChange"
  | "checkHealth"
  | "close"
> &
  WriteTrial;

/** Conversations and catalogs, and the deletion of all that an owner has. */
export function ownerQueries(database: Database, ledger: LedgerQueries): OwnerQueries {
  const { db, now, notify } = database;
  const conversations = db.selectFrom("pagehand_conversations");

  /**
   * Deletes the conversations that the query finds, and gives the ids of their unfinished turns. That
   * takes several statements, and each spares a conversation for which `onlyWhile` no longer holds.
   */
  async function deleteConversations(
    query: typeof conversations,
    onlyWhile = sql<boolean>`true`,
  ): Promise<string[]> {
    // Without an order, PostgreSQL may read the whole table for each batch of a large user.
    const batch = query.select("id").orderBy("updated_at", "desc").limit(BATCH);
    const unfinished: string[] = [];
    for (;;) {
      const ids = (await batch.execute()).map(({ id }) => id);
      if (ids.length === 0) return unfinished;
      const turns = await db
        .selectFrom("pagehand_turns")
        .select("id")
        .where("conversation_id", "in", ids)
        .where("due_at", "is not", null)
        .execute();
      const chosen = sql<boolean>`id in (${sql.join(ids)}) and ${onlyWhile}`;
      await ledger.keepingFigures(ids, async () => {
        await shrinkConversations(db, chosen);
        await db.deleteFrom("pagehand_conversations").where(chosen).execute();
      });
      const turnIds = turns.map(({ id }) => id);
      notify(turnIds);
      unfinished.push(...turnIds);
      if (ids.length < BATCH) return unfinished;
      await letOthersRun();
    }
  }

  return {
    ...catalogQueries(database),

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

    listTurnSizes: (conversationId, from) =>
      db
        .selectFrom("pagehand_turns")
        .select(["position", sql<number>`octet_length(body)`.as("bytes")])
        .where("conversation_id", "=", conversationId)
        .where("replaced_by", "=", NOT_REPLACED)
        .where("position", ">=", from)
        .orderBy("position")
        .execute(),

    deleteConversation: (id) => deleteConversations(conversations.where("id", "=", id)),

    async deleteOwner(owner, tenant) {
      const owned = conversations.where("owner", "=", owner);
      if (tenant !== undefined) return deleteConversations(owned.where("tenant", "=", tenant));
      const turnIds = await deleteConversations(owned);
      await shrinkFiles(db, sql<boolean>`owner = ${owner}`);
      await deleteCatalogsOf(db, owner);
      await db.transaction().execute(async (transaction) => {
        await transaction.deleteFrom("pagehand_files").where("owner", "=", owner).execute();
        await transaction
          .deleteFrom("pagehand_counters")
          .where("key", "like", `%:${owner}`)
          .execute();
      });
      return turnIds;
    },

    async prune(retentionMs) {
      await db
        .deleteFrom("pagehand_counters")
        .where("expires_at", "<", sql<number>`${now} - ${HOUR}`)
        .execute();
      await pruneCatalogs(database);
      await pruneVectors(database);
      await pruneFiles(database, retentionMs);
      if (retentionMs === undefined) return;

      // A message that comes meanwhile keeps its conversation.
      const isIdle = sql<boolean>`updated_at < ${now} - ${retentionMs}`;
      await deleteConversations(conversations.where(isIdle), isIdle);
    },

    async pullBackTimes({ leaseMs, waitingMs }) {
      // Only what is over an hour too late, so that a server with other limits keeps its deadlines.
      for (const [hasLease, ms] of [
        ["is not", leaseMs],
        ["is", waitingMs],
      ] as const) {
        await db
          .updateTable("pagehand_turns")
          .set({ due_at: sql<number>`${now} + ${ms}` })
          .where("due_at", ">", sql<number>`${now} + ${ms + HOUR}`)
          .where("lease", hasLease, null)
          .execute();
      }
      await db
        .updateTable("pagehand_conversations")
        .set({ updated_at: now })
        .where("updated_at", ">", sql<number>`${now} + ${HOUR}`)
        .execute();
    },

    async tryLargeWrite() {
      // Random, so that it can't be compressed. No key names it, so no request can reach it.
      const trial = { hash: "write-trial", document: randomBytes(TRIAL_BYTES / 2).toString("hex") };
      await db
        .insertInto("pagehand_catalogs")
        .values(trial)
        .onConflict((conflict) => conflict.column("hash").doUpdateSet(trial))
        .execute();
      await db.deleteFrom("pagehand_catalogs").where("hash", "=", trial.hash).execute();
    },

    async ping() {
      await db.selectFrom("pagehand_schema").select("version").execute();
    },
  };
}

function toConversation(row: Selectable<Tables["pagehand_conversations"]>): Conversation {
  return {
    id: row.id,
    title: JSON.parse(row.title),
    createdAt: new Date(row.created_at).toISOString(),
    updatedAt: new Date(row.updated_at).toISOString(),
  };
}
