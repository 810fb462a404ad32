import { sql } from "kysely";
import type { Counter, Store } from "../turn/store.js";
import type { Database } from "./database.js";
import { precompileList } from "./precompile.js";

export type CounterQueries = Pick<Store, "count" | "readCounters">;

export function counterQueries({ db, write }: Database): CounterQueries {
  const add = precompileList(db, (counters: Counter[]) =>
    db
      .insertInto("pagehand_counters")
      .values(
        counters.map(({ key, amount, expiresAt, limit }) => ({
          key,
          value: amount,
          expires_at: expiresAt,
          allowed: limit,
        })),
      )
      .onConflict((conflict) =>
        conflict.column("key").doUpdateSet({
          value: sql`pagehand_counters.value + excluded.value`,
          allowed: sql`excluded.allowed`,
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
      return write((on) => add(ordered, on), "unsynced").then(toTotals);
    },

    readCounters: (keys, time) => read(keys.map((key) => ({ key, time }))).then(toTotals),
  };
}

function toTotals({ rows }: { rows: { key: string; value: number }[] }): Map<string, number> {
  return new Map(rows.map(({ key, value }) => [key, value]));
}
