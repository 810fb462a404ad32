// A tally is the `Counts` of one thing in one period, for one tenant or for all.
import { sql } from "kysely";
import type { GapKind } from "../../../protocol/console.js";
import { type Connection, unionOf } from "./connection.js";
import { addCounts, applyChange, type Counts } from "./counts.js";

/** There may be any number of these, so a view asks for the largest. */
export type RankedKind = "function" | "catalog" | GapKind;

/**
 * - `figures`: a day's turns, endings, times and tokens.
 * - `tenant`: a tenant's turns, for all time.
 * - `user-days`: a user's turns by day, for all time.
 * - `users`: a period's users, by the last day before it on which they wrote. See `count-users.ts`.
 */
export type TallyKind = RankedKind | "figures" | "tenant" | "user-days" | "users";

export const ALL_TENANTS = "all";

export function scopeOf(tenant: string | undefined): string {
  return tenant === undefined ? ALL_TENANTS : `tenant ${tenant}`;
}

/** The scopes that a turn counts in. */
export function scopesOf(tenant: string | undefined): string[] {
  return tenant === undefined ? [ALL_TENANTS] : [ALL_TENANTS, scopeOf(tenant)];
}

export interface TallyKey {
  scope: string;
  kind: TallyKind;
  period: number;
  /** Empty for a kind that has one tally in each period. */
  name: string;
}

export interface ChangedTally extends TallyKey {
  before: Counts;
  after: Counts;
}

/** A name is stored as JSON, like all free text. */
function toColumns({ scope, kind, period, name }: TallyKey): Record<string, string | number> {
  return { scope, kind, period, name: JSON.stringify(name) };
}

/** Gathers changes, so that each tally is read and written once. Only the ledger's lock makes that safe. */
export class TallyChanges {
  readonly #changes = new Map<string, { key: TallyKey; change: Counts }>();

  add(key: TallyKey, counts: Counts, sign: number): void {
    const id = `${key.scope}\n${key.kind}\n${key.period}\n${key.name}`;
    const known = this.#changes.get(id);
    if (known) addCounts(known.change, counts, sign);
    else this.#changes.set(id, { key, change: addCounts({}, counts, sign) });
  }

  async save(connection: Connection): Promise<ChangedTally[]> {
    const changes = [...this.#changes.values()].filter(({ change }) =>
      Object.values(change).some((amount) => amount !== 0),
    );
    if (changes.length === 0) return [];
    const keys = changes.map(({ key }, place) => ({ place, ...toColumns(key) }));
    const rows = await connection.run(sql<{ counts: string | null }>`
      select (
        select counts from pagehand_ledger_tallies as tallies
        where tallies.scope = given.scope and tallies.kind = given.kind
          and tallies.period = given.period and tallies.name = given.name
      ) as counts
      from ${connection.table(keys)} order by place`);

    const tallies = changes.map(({ key, change }, place) => {
      const before: Counts = JSON.parse(rows[place]?.counts ?? "{}");
      return { ...key, before, after: applyChange(before, change) };
    });
    await write(connection, tallies);
    return tallies;
  }
}

async function write(connection: Connection, tallies: ChangedTally[]): Promise<void> {
  const isEmpty = ({ after }: ChangedTally): boolean => Object.keys(after).length === 0;
  const rows = tallies
    .filter((tally) => !isEmpty(tally))
    .map((tally) => ({
      ...toColumns(tally),
      total: tally.after.total ?? 0,
      counts: JSON.stringify(tally.after),
    }));
  await connection.insert(
    "pagehand_ledger_tallies",
    rows,
    sql`on conflict (scope, kind, period, name)
      do update set total = excluded.total, counts = excluded.counts`,
  );
  const emptied = tallies.filter(isEmpty).map(toColumns);
  if (emptied.length === 0) return;
  await connection.run(sql`
    delete from pagehand_ledger_tallies
    where (scope, kind, period, name) in (select * from ${connection.table(emptied)})`);
}

interface Selection {
  scope: string;
  kind: TallyKind;
  periods: number[];
}

export async function readTallies(
  connection: Connection,
  { scope, kind, periods }: Selection,
  names = [""],
): Promise<{ period: number; name: string; counts: Counts }[]> {
  const stored = names.map((name) => JSON.stringify(name));
  const rows = await connection.run(sql<{ period: number; name: string; counts: string }>`
    select period, name, counts from pagehand_ledger_tallies
    where scope = ${scope} and kind = ${kind}
      and ${connection.isAmong("period", periods)} and ${connection.isAmong("name", stored)}`);
  return rows.map(({ period, name, counts }) => ({
    period,
    name: JSON.parse(name),
    counts: JSON.parse(counts),
  }));
}

/**
 * The names with the largest totals, the largest first. Only the `limit` largest of each period are
 * looked at, so a name that is small in every period may be missed.
 */
export async function largestNames(
  connection: Connection,
  { scope, kind, periods }: Selection,
  limit: number,
): Promise<string[]> {
  const largest = periods.map(
    (period) => sql`
      select name, total from pagehand_ledger_tallies
      where scope = ${scope} and kind = ${kind} and period = ${period} and total > 0
      order by total desc limit ${limit}`,
  );
  const rows = await connection.run(sql<{ name: string }>`
    select name from (${unionOf(largest)}) as largest
    group by name order by sum(total) desc, name limit ${limit}`);
  return rows.map(({ name }) => JSON.parse(name));
}

/** The exact sums of `largestNames` over all the periods, the largest first. */
export async function sumLargest(
  connection: Connection,
  selection: Selection,
  limit: number,
): Promise<[name: string, counts: Counts][]> {
  const names = await largestNames(connection, selection, limit);
  const sums = new Map<string, Counts>();
  for (const { name, counts } of await readTallies(connection, selection, names))
    sums.set(name, addCounts(sums.get(name) ?? {}, counts));
  return [...sums].sort(([a, m], [b, n]) => (n.total ?? 0) - (m.total ?? 0) || (a < b ? -1 : 1));
}
