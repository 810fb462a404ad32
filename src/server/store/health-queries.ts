import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import type { Store } from "../turn/store.js";
import type { Database } from "./database.js";

const HOUR = 3_600_000;

const TRIAL_BYTES = 64 * 1024;

export interface HealthQueries extends Pick<Store, "pullBackTimes" | "ping"> {
  /** Commits as much as a large message takes, and deletes it again. */
  tryLargeWrite(): Promise<void>;
}

export function healthQueries({ db, now }: Database): HealthQueries {
  return {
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
