import type { Selectable } from "kysely";
import type { Conversation } from "../../protocol/wire.js";
import type { Store } from "../turn/store.js";
import type { Database } from "./database.js";
import type { Tables } from "./tables.js";
import { turnBytes } from "./turn-body.js";
import { NOT_REPLACED } from "./turn-row.js";

export type ConversationQueries = Pick<
  Store,
  "getConversation" | "listConversations" | "countConversations" | "listTurnSizes"
>;

export function conversationQueries({ db }: Database): ConversationQueries {
  const conversations = db.selectFrom("pagehand_conversations");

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

    listTurnSizes: (conversationId, from) =>
      db
        .selectFrom("pagehand_turns")
        .select(["position", turnBytes().as("bytes")])
        .where("conversation_id", "=", conversationId)
        .where("replaced_by", "=", NOT_REPLACED)
        .where("position", ">=", from)
        .orderBy("position")
        .execute(),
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
