import type { Selectable } from "kysely";
import type { Access, ConversationRecord, FileRecord, Records } from "../turn/records.js";
import type { Database } from "./database.js";
import { DELETED, isNotDeleted } from "./deleted-mark.js";
import type { Tables } from "./tables.js";
import { readTurns, turnBytes } from "./turn-body.js";
import { NOT_REPLACED, toUser } from "./turn-row.js";

const PAGE = 200;

export function recordQueries({ db }: Database): Records {
  function conversationsWithin({ tenant }: Access) {
    const all = db.selectFrom("pagehand_conversations").where("owner", "!=", DELETED);
    return tenant === undefined ? all : all.where("tenant", "=", tenant);
  }

  function conversationsOf(owner: string, access: Access) {
    return conversationsWithin(access).where("owner", "=", owner);
  }

  /** A file that no message has bound yet is in no tenant. */
  function filesOf(owner: string, access: Access) {
    const all = db.selectFrom("pagehand_files").where("owner", "=", owner).where(isNotDeleted);
    if (access.tenant === undefined) return all;
    return all.where("conversation_id", "in", conversationsOf(owner, access).select("id"));
  }

  return {
    async findConversation(id, access) {
      const query = conversationsWithin(access).selectAll().where("id", "=", id);
      const row = await query.executeTakeFirst();
      return row && toConversation(row);
    },

    async listConversationsOf(owner, access, afterId) {
      const query = conversationsOf(owner, access).selectAll().where("id", ">", afterId);
      return (await query.orderBy("id").limit(PAGE).execute()).map(toConversation);
    },

    async findUserId(owner, access) {
      const query = conversationsOf(owner, access).selectAll().where("user_id", "is not", null);
      const row = await query.limit(1).executeTakeFirst();
      return row && toUser(row).id;
    },

    async outlineTurns(conversationId) {
      const rows = await db
        .selectFrom("pagehand_turns")
        .select(["id", "position", "replaced_by", turnBytes().as("bytes")])
        .where("conversation_id", "=", conversationId)
        .orderBy("created_at")
        .orderBy("position")
        .orderBy("replaced_by", "desc")
        .execute();
      return rows.map(({ replaced_by, ...row }) => ({
        ...row,
        replacedBy: replaced_by === NOT_REPLACED ? undefined : replaced_by,
      }));
    },

    async readTurn(id) {
      const query = db.selectFrom("pagehand_turns").select("body").where("id", "=", id);
      const [turn] = await readTurns(db, await query.where(isNotDeleted).execute());
      return turn;
    },

    async findFileOf(owner, access, id) {
      const row = await filesOf(owner, access).selectAll().where("id", "=", id).executeTakeFirst();
      return row && toFile(row);
    },

    async listFilesOf(owner, access, afterId) {
      const query = filesOf(owner, access).selectAll().where("id", ">", afterId);
      return (await query.orderBy("id").limit(PAGE).execute()).map(toFile);
    },

    async listCatalogsOf(owner) {
      const rows = await db
        .selectFrom("pagehand_catalog_keys")
        .select("hash")
        .distinct()
        .where("owner", "=", owner)
        .where("key", "not like", "server:%")
        .execute();
      return rows.map(({ hash }) => hash);
    },

    async countRecordsOf(owner, access) {
      const count = db.fn.countAll<number>().as("count");
      const [conversations, files] = await Promise.all([
        conversationsOf(owner, access).select(count).executeTakeFirstOrThrow(),
        filesOf(owner, access).select(count).executeTakeFirstOrThrow(),
      ]);
      return { conversations: conversations.count, files: files.count };
    },

    async readBudgets(keys) {
      const query = db.selectFrom("pagehand_counters").selectAll().where("key", "in", keys);
      const rows = await query.execute();
      return new Map(rows.map(({ key, value, allowed }) => [key, { used: value, limit: allowed }]));
    },
  };
}

function toConversation(row: Selectable<Tables["pagehand_conversations"]>): ConversationRecord {
  return {
    id: row.id,
    title: JSON.parse(row.title),
    user: toUser(row),
    tenant: row.tenant ?? undefined,
    createdAt: new Date(row.created_at).toISOString(),
    updatedAt: new Date(row.updated_at).toISOString(),
  };
}

function toFile(row: Selectable<Tables["pagehand_files"]>): FileRecord {
  return { file: JSON.parse(row.description), conversationId: row.conversation_id ?? undefined };
}
