import { type Kysely, sql } from "kysely";
import { letOthersRun, pacer } from "../base/pacer.js";
import { countChunks, FILE_CHUNK_BYTES, type FileStore } from "../files/file-store.js";
import type { Database } from "./database.js";
import { isNotDeleted } from "./deleted-mark.js";
import type { Tables } from "./tables.js";

/** How long a file may wait for a message or a result to bind it. */
const UNBOUND_MS = 24 * 3_600_000;

/** Files are deleted this many at a time, so that no deletion holds the database for long. */
const BATCH = 10;

export function fileQueries({ db, now }: Database): FileStore {
  return {
    async insertFile(owner, { file, hash }, bytes) {
      const pace = pacer();
      const isInserted = await db.transaction().execute(async (transaction) => {
        const { id, size } = file;
        const { numInsertedOrUpdatedRows } = await transaction
          .insertInto("pagehand_files")
          .values({ owner, id, size, hash, created_at: now, description: JSON.stringify(file) })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirstOrThrow();
        if (!numInsertedOrUpdatedRows) return false;
        for (let position = 0; position < countChunks(file); position++) {
          const start = position * FILE_CHUNK_BYTES;
          const chunk = Buffer.from(bytes.subarray(start, start + FILE_CHUNK_BYTES));
          await transaction
            .insertInto("pagehand_file_chunks")
            .values({ owner, file_id: id, position, bytes: chunk })
            .execute();
          await pace();
        }
        return true;
      });
      await pace();
      return isInserted;
    },

    async findFiles(owner, ids) {
      const rows = await db
        .selectFrom("pagehand_files")
        .select(["description", "hash", "conversation_id"])
        .where("owner", "=", owner)
        .where("id", "in", ids)
        .where(isNotDeleted)
        .execute();
      return rows.map((row) => ({
        file: JSON.parse(row.description),
        hash: row.hash,
        conversationId: row.conversation_id ?? undefined,
      }));
    },

    async readFileChunk(owner, id, position) {
      const row = await db
        .selectFrom("pagehand_file_chunks")
        .select("bytes")
        .where("owner", "=", owner)
        .where("file_id", "=", id)
        .where("position", "=", position)
        .executeTakeFirst();
      // SQLite's driver gives an ArrayBuffer, and PostgreSQL's a Buffer.
      return row && new Uint8Array(row.bytes);
    },

    bindFiles: (owner, ids, conversationId) => bindFiles(db, owner, ids, conversationId),

    async deleteUnboundFile(owner, id) {
      await db
        .deleteFrom("pagehand_files")
        .where("owner", "=", owner)
        .where("id", "=", id)
        .where("conversation_id", "is", null)
        .execute();
    },
  };
}

/** Does nothing unless the conversation exists and is the owner's. */
export async function bindFiles(
  db: Kysely<Tables>,
  owner: string,
  ids: string[],
  conversationId: string,
): Promise<void> {
  if (ids.length === 0) return;
  const conversation = db
    .selectFrom("pagehand_conversations")
    .select("id")
    .where("id", "=", conversationId)
    .where("owner", "=", owner);
  await db
    .updateTable("pagehand_files")
    .set({ conversation_id: conversationId })
    .where("owner", "=", owner)
    .where("id", "in", ids)
    .where("conversation_id", "is", null)
    .where((where) => where.exists(conversation))
    .execute();
}

/** Deletes the files that nothing has bound in a day, or in the time that conversations are kept. */
export async function pruneFiles({ db, now }: Database, retentionMs = UNBOUND_MS): Promise<void> {
  const expired = db
    .selectFrom("pagehand_files")
    .select(["owner", "id"])
    .where("conversation_id", "is", null)
    .where("created_at", "<", sql<number>`${now} - ${Math.min(UNBOUND_MS, retentionMs)}`)
    .limit(BATCH);
  const deletion = db
    .deleteFrom("pagehand_files")
    .where(sql<boolean>`(owner, id) in ${expired}`)
    // Asked again, since PostgreSQL rechecks only this for a row that was bound meanwhile.
    .where("conversation_id", "is", null);
  while ((await deletion.executeTakeFirstOrThrow()).numDeletedRows) await letOthersRun();
}
