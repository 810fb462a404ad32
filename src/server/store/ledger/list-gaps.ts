import { sql } from "kysely";
import {
  GAP_KINDS,
  type Gap,
  type GapKind,
  type GapList,
  type Scope,
} from "../../../protocol/console.js";
import { letOthersRun } from "../../base/pacer.js";
import { isNotDeleted } from "../deleted-mark.js";
import { type Connection, unionOf } from "./connection.js";
import { DAY_MS, periodsIn, rangeOf } from "./periods.js";
import { scopeOf, sumLargest } from "./tallies.js";

const GAPS_PER_KIND = 20;

/** More are summed than shown, since a gap may be among a range's largest and no single day's. */
const CANDIDATES = 2 * GAPS_PER_KIND;

const EXAMPLES = 3;

interface ExampleRow {
  gap: string;
  turn_id: string;
  created_at: number;
  example: string;
}

export async function listGaps(connection: Connection, asked: Scope): Promise<GapList> {
  const gaps: Gap[] = [];
  for (const kind of GAP_KINDS) {
    gaps.push(...(await largestGaps(connection, kind, asked)));
    await letOthersRun();
  }
  return { gaps: gaps.sort((a, b) => b.count - a.count) };
}

async function largestGaps(connection: Connection, kind: GapKind, asked: Scope): Promise<Gap[]> {
  const [scope, range] = [scopeOf(asked.tenant), rangeOf(asked)];
  const candidates = await sumLargest(
    connection,
    { scope, kind, periods: periodsIn(range) },
    CANDIDATES,
  );
  const largest = candidates.slice(0, GAPS_PER_KIND);
  if (largest.length === 0) return [];

  const latestExamples = largest.map(
    ([key]) => sql<ExampleRow>`
      select gap, turn_id, created_at, example from pagehand_ledger_examples
      where scope = ${scope} and gap = ${key}
        and created_at >= ${range.first * DAY_MS} and created_at < ${(range.last + 1) * DAY_MS}
        and exists (select 1 from pagehand_turns where id = turn_id and ${isNotDeleted})
      order by created_at desc limit ${EXAMPLES}`,
  );
  const rows = await connection.run(unionOf(latestExamples));
  rows.sort((a, b) => b.created_at - a.created_at);

  return largest.flatMap(([key, { total = 0 }]) => {
    const found = rows
      .filter(({ gap }) => gap === key)
      .map(({ turn_id, example }) => ({ turnId: turn_id, ...JSON.parse(example) }));
    // Its turns have just been deleted, and are yet to be taken off the tallies.
    if (found.length === 0) return [];
    const examples = found.map(({ label, ...example }) => example);
    return { kind, key, label: found[0].label, count: total, examples };
  });
}
