// Counts a range's distinct users exactly, without reading a row for each.
//
// A user has one first day in a range: the one whose previous active day is before the range, or
// doesn't exist. So each period counts its users by the last day before it on which they wrote, and
// a range's users are those of its periods whose such day is before the range.
import type { Connection } from "./connection.js";
import type { Counts } from "./counts.js";
import { type DayRange, periodsAround, periodsIn } from "./periods.js";
import { type ChangedTally, readTallies, type TallyChanges } from "./tallies.js";

const NO_DAY = -1;

/** From each day on which a user wrote to the one before it. */
function previousDays(turnsByDay: Counts): Map<number, number> {
  const days = Object.keys(turnsByDay)
    .map(Number)
    .sort((a, b) => a - b);
  return new Map(days.map((day, index) => [day, days[index - 1] ?? NO_DAY]));
}

/** Follows a change of one user's `user-days`. */
export function recountUser({ scope, before, after }: ChangedTally, changes: TallyChanges): void {
  function addDay(day: number, previous: number, sign: number): void {
    changes.add({ scope, kind: "figures", period: day, name: "" }, { users: 1 }, sign);
    for (const { id, first } of periodsAround(day)) {
      if (previous < first)
        changes.add({ scope, kind: "users", period: id, name: "" }, { [previous]: 1 }, sign);
    }
  }

  const [old, current] = [previousDays(before), previousDays(after)];
  for (const [day, previous] of old) if (current.get(day) !== previous) addDay(day, previous, -1);
  for (const [day, previous] of current) if (old.get(day) !== previous) addDay(day, previous, 1);
}

export async function countUsers(
  connection: Connection,
  scope: string,
  range: DayRange,
): Promise<number> {
  const periods = periodsIn(range);
  const tallies = await readTallies(connection, { scope, kind: "users", periods });
  return tallies
    .flatMap(({ counts }) => Object.entries(counts))
    .filter(([previous]) => Number(previous) < range.first)
    .reduce((sum, [, users]) => sum + users, 0);
}
