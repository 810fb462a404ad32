import { sql } from "kysely";
import type { Store } from "../turn/store.js";
import type { Database } from "./database.js";

const DAY = 86_400_000;

/** A server reads a vector when it starts, and not again while it has it in memory. */
const UNREAD_MS = 90 * DAY;

export type VectorQueries = Pick<Store, "readVectors" | "saveVectors">;

export function vectorQueries({ db, now }: Database): VectorQueries {
  return {
    async readVectors(hashes) {
      const rows = await db
        .selectFrom("pagehand_vectors")
        .select(["hash", "bytes", sql`read_at < ${now} - ${DAY}`.as("idle")])
        .where("hash", "in", hashes)
        .execute();
      const idle = rows.filter((row) => row.idle).map(({ hash }) => hash);
      if (idle.length > 0)
        await db
          .updateTable("pagehand_vectors")
          .set({ read_at: now })
          .where("hash", "in", idle)
          .execute();
      // SQLite's driver gives an ArrayBuffer, and PostgreSQL's a Buffer.
      return new Map(rows.map(({ hash, bytes }) => [hash, new Int8Array(bytes)]));
    },

    async saveVectors(vectors) {
      // In one order on every server, so that two statements can't deadlock.
      const rows = [...vectors]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([hash, values]) => ({ hash, read_at: now, bytes: Buffer.from(values) }));
      await db
        .insertInto("pagehand_vectors")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    },
  };
}

export async function pruneVectors({ db, now }: Database): Promise<void> {
  await db
    .deleteFrom("pagehand_vectors")
    .where("read_at", "<", sql<number>`${now} - ${UNREAD_MS}`)
    .execute();
}
