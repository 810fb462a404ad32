// What a user does to a conversation after the fact: editing, rating and renaming.
import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import type { Store } from "../turn/store.js";
import type { Database } from "./database.js";
import { isNotDeleted } from "./deleted-mark.js";
import { readTurns } from "./turn-body.js";
import { firstTitle, NOT_REPLACED, toRow, userIdOf } from "./turn-row.js";

export type EditQueries = Pick<
  Store,
  "replaceTurns" | "listTurnVersions" | "listRatedTurns" | "renameConversation"
>;

export function editQueries({ db, now }: Database, hasConsole: boolean): EditQueries {
  return {
    replaceTurns: (turn, dueInMs, replaced) =>
      db.transaction().execute(async (transaction) => {
        const { conversationId, owner, position } = turn;
        const conversation = transaction
          .updateTable("pagehand_conversations")
          .where("id", "=", conversationId)
          .where("owner", "=", owner);
        // This also locks the conversation's row against a new turn, a retry and another edit.
        const { numUpdatedRows } = await conversation
          .set({
            updated_at: now,
            tenant: sql`coalesce(tenant, ${turn.tenant ?? null})`,
            user_id: sql`coalesce(user_id, ${userIdOf(turn, hasConsole)})`,
          })
          .executeTakeFirstOrThrow();
        if (!numUpdatedRows) return false;
        const current = await transaction
          .selectFrom("pagehand_turns")
          .select(["id", "revision"])
          .where("conversation_id", "=", conversationId)
          .where("replaced_by", "=", NOT_REPLACED)
          .where("position", ">=", position)
          .orderBy("position")
          .execute();
        const versions = current.map(({ id, revision }) => ({ id, revision }));
        if (!isDeepStrictEqual(versions, replaced)) return false;

        // Its place is still taken, so it goes in as replaced by nothing that exists. If its id is
        // taken too, no turn has been touched yet.
        const entering = `entering ${turn.id}`;
        const { numInsertedOrUpdatedRows } = await transaction
          .insertInto("pagehand_turns")
          .values({ ...toRow(turn), replaced_by: entering, due_at: sql`${now} + ${dueInMs}` })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirstOrThrow();
        if (!numInsertedOrUpdatedRows) return false;

        const turns = transaction.updateTable("pagehand_turns");
        await turns
          .set({ replaced_by: turn.id })
          .where("conversation_id", "=", conversationId)
          .where("replaced_by", "=", NOT_REPLACED)
          .where("position", ">=", position)
          .execute();
        await turns.set({ replaced_by: NOT_REPLACED }).where("id", "=", turn.id).execute();
        if (position === 0)
          await conversation
            .set({ title: firstTitle(turn) })
            .where("renamed", "=", 0)
            .execute();
        return true;
      }),

    listTurnVersions: (conversationId, to) =>
      db
        .selectFrom("pagehand_turns")
        .select(["id", "revision"])
        .where("conversation_id", "=", conversationId)
        .where("replaced_by", "=", NOT_REPLACED)
        .where("position", "<", to)
        .orderBy("position")
        .execute(),

    async listRatedTurns(limit, before) {
      // The condition is written as in the partial index, which a bound 0 wouldn't match.
      const rated = db
        .selectFrom("pagehand_turns")
        .select("body")
        .where(sql<boolean>`(thumbs_up > 0 or thumbs_down > 0)`)
        .where(isNotDeleted)
        .orderBy("created_at", "desc")
        .orderBy("id", "desc")
        .limit(limit);
      const page = before
        ? rated.where(sql<boolean>`(created_at, id) < (${before.createdAt}, ${before.id})`)
        : rated;
      return readTurns(db, await page.execute());
    },

    async renameConversation(owner, id, title) {
      await db
        .updateTable("pagehand_conversations")
        .set({ title: JSON.stringify(title), renamed: 1 })
        .where("id", "=", id)
        .where("owner", "=", owner)
        .execute();
    },
  };
}
