// SQLite overwrites what it deletes, on the event loop. So a large deletion takes several statements.
import { type Expression, type Kysely, type SqlBool, sql } from "kysely";
import { letOthersRun } from "../base/pacer.js";
import { DELETED } from "./deleted-mark.js";
import { inBatches } from "./in-batches.js";
import type { Tables } from "./tables.js";

/** How much one statement deletes, unless a single row is larger. */
const PIECE_BYTES = 4 * 2 ** 20;

/** What deleting a row costs beside its bytes, with its indexes and what refers to it. */
const ROW_BYTES = 10_000;

/** Deletes conversations with all that is in them. They must have been marked as deleted. */
export async function deleteInPieces(db: Kysely<Tables>, ids: string[]): Promise<void> {
  // Asked in each statement, since another server may finish first, and an id may then be used again.
  const isChosen = sql<boolean>`id in (${sql.join(ids)}) and owner = ${DELETED}`;
  const chosen = db.selectFrom("pagehand_conversations").select("id").where(isChosen);
  const isInChosen = sql<boolean>`conversation_id in ${chosen}`;
  const turns = db.selectFrom("pagehand_turns").select("id").where(isInChosen);

  await shrinkFiles(db, isInChosen);
  const results = db
    .selectFrom("pagehand_results")
    .select(["id", sql<number>`octet_length(outcome)`.as("size")])
    .where("turn_id", "in", turns);
  await deleteAllButLastPiece(await results.execute(), (piece) =>
    db.deleteFrom("pagehand_results").where("id", "in", piece.map(idOf)).execute(),
  );
  const sizedTurns = turns.select(sql<number>`octet_length(body)`.as("size"));
  await deleteAllButLastPiece(await sizedTurns.execute(), (piece) =>
    db.deleteFrom("pagehand_turns").where("id", "in", piece.map(idOf)).where(isInChosen).execute(),
  );
  // Foreign keys take the last pieces along.
  await db.deleteFrom("pagehand_conversations").where(isChosen).execute();
}

/** Deletes the files that meet `chosen`, but for as much as one more statement can delete. */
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

function idOf({ id }: { id: string }): string {
  return id;
}

async function deleteAllButLastPiece<Row extends { size: number }>(
  rows: Row[],
  remove: (piece: Row[]) => Promise<unknown>,
): Promise<void> {
  for (const piece of inBatches(rows, ({ size }) => size + ROW_BYTES, PIECE_BYTES).slice(0, -1)) {
    await remove(piece);
    await letOthersRun();
  }
}
