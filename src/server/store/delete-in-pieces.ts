// SQLite overwrites what it deletes, on the event loop. So a large deletion takes several statements.
import { type Expression, type Kysely, type SqlBool, sql } from "kysely";
import { letOthersRun } from "../base/pacer.js";
import type { Tables } from "./tables.js";

/** How much one statement deletes, unless a single row is larger. */
const PIECE_BYTES = 4 * 2 ** 20;

/** What deleting a row costs beside its bytes, with its indexes and what refers to it. */
const ROW_BYTES = 10_000;

/**
 * Deletes most of the files and turns of large conversations, and leaves a piece of each for the
 * conversations' own deletion. The latest turns go first, so whatever is left is a whole history.
 * Each piece checks `chosen` again, and spares a conversation that no longer meets it.
 */
export async function shrinkConversations(
  db: Kysely<Tables>,
  chosen: Expression<SqlBool>,
): Promise<void> {
  const ids = db.selectFrom("pagehand_conversations").select("id").where(chosen);
  const isInChosen = sql<boolean>`conversation_id in ${ids}`;
  await shrinkFiles(db, isInChosen);
  const turns = await db
    .selectFrom("pagehand_turns")
    .select(["id", sql<number>`octet_length(body)`.as("size")])
    .where(isInChosen)
    .orderBy("position", "desc")
    .execute();
  await deleteAllButLastPiece(turns, (piece) => {
    const turnIds = piece.map(({ id }) => id);
    return db.deleteFrom("pagehand_turns").where("id", "in", turnIds).where(isInChosen).execute();
  });
}

/** The same for the files that meet `chosen`. */
export async function shrinkFiles(db: Kysely<Tables>, chosen: Expression<SqlBool>): Promise<void> {
  const files = await db
    .selectFrom("pagehand_files")
    .select(["owner", "id", "size"])
    .where(chosen)
    .execute();
  await deleteAllButLastPiece(files, (piece) =>
    db
      .deleteFrom("pagehand_files")
      .where(({ or, and }) => or(piece.map(({ owner, id }) => and({ owner, id }))))
      .where(chosen)
      .execute(),
  );
}

async function deleteAllButLastPiece<Row extends { size: number }>(
  rows: Row[],
  remove: (piece: Row[]) => Promise<unknown>,
): Promise<void> {
  let piece: Row[] = [];
  let bytes = 0;
  for (const row of rows) {
    if (bytes + row.size > PIECE_BYTES && piece.length > 0) {
      await remove(piece);
      await letOthersRun();
      piece = [];
      bytes = 0;
    }
    piece.push(row);
    bytes += row.size + ROW_BYTES;
  }
}
