// A day is a count of UTC days since 1970. Tallies are kept for each day, and also for each 8 and
// each 64 days, so that a few dozen of them add up to any range.
import type { Scope } from "../../../protocol/console.js";

export const DAY_MS = 86_400_000;

const LENGTHS = [64, 8, 1];

/** Both days count. */
export interface DayRange {
  first: number;
  last: number;
}

export interface Period {
  /** What it is stored under. A day's id is the day itself. */
  id: number;
  first: number;
}

/** The id of the period that all days are in. */
export const ALL_TIME = -1;

export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}

export function dayName(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export function rangeOf({ from, to }: Scope): DayRange {
  return { first: dayOf(Date.parse(from)), last: dayOf(Date.parse(to)) };
}

export function daysIn({ first, last }: DayRange): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function periodAround(day: number, length: number): Period {
  const first = day - (day % length);
  return { id: (length - 1) * 10_000_000 + first, first };
}

export function periodsAround(day: number): Period[] {
  return LENGTHS.map((length) => periodAround(day, length));
}

/** The ids of the fewest periods that make up the range. */
export function periodsIn({ first, last }: DayRange): number[] {
  const ids: number[] = [];
  for (let day = first; day <= last; ) {
    const length = LENGTHS.find((days) => day % days === 0 && day + days - 1 <= last) ?? 1;
    ids.push(periodAround(day, length).id);
    day += length;
  }
  return ids;
}
