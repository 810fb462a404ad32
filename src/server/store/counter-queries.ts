import { sql } from "kysely";
import type { Counter, Store } from "../turn/store.js";
import type { Database } from "./database.js";
import { precompileList } from "./precompile.js";

export type CounterQueries = Pick<Store, "count" | "readCounters">;

export function counterQueries({ db, withoutDiskWait }: Database): CounterQueries {
  // A later expiry starts a new period. An earlier one comes from a server whose clock lags.
  const isNewPeriod = sql`excluded.expires_at > pagehand_counters.expires_at`;
  const add = precompileList(db, (counters: Counter[]) =>
    db
      .insertInto("pagehand_counters")
      .values(
        counters.map(({ key, amount, expiresAt }) => ({
          key,
          value: amount,
          expires_at: expiresAt,
        })),
      )
      .onConflict((conflict) =>
        conflict.column("key").doUpdateSet({
          value: sql`excluded.value + case when ${isNewPeriod} then 0 else pagehand_counters.value end`,
          expires_at: sql`case when ${isNewPeriod} then excluded.expires_at else pagehand_counters.expires_at end`,
        }),
      )
      .returning(["key", "value"]),
  );
  const read = precompileList(db, (wanted: { key: string; time: number }[]) =>
    db
      .selectFrom("pagehand_counters")
      .select(["key", "value"])
      .where(
        "key",
        "in",
        wanted.map(({ key }) => key),
      )
      .where("expires_at", ">", wanted[0]?.time ?? 0),
  );

  return {
    count(counters) {
      // In one order on every server, so that two statements can't deadlock.
      const ordered = counters.toSorted((a, b) => (a.key < b.key ? -1 : 1));
      return withoutDiskWait((held) => add(ordered, held)).then(toTotals);
    },

    readCounters: (keys, time) => read(keys.map((key) => ({ key, time }))).then(toTotals),
  };
}

function toTotals({ rows }: { rows: { key: string; value: number }[] }): Map<string, number> {
  return new Map(rows.map(({ key, value }) => [key, value]));
}
