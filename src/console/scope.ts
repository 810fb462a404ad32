// Which days and which tenant a view is about. Days are UTC days, as on the server.
import type { ConsoleSession } from "../protocol/console.js";
import type { Address } from "./address.js";

const DAY_MS = 86_400_000;

/** By the address's `range`. They end today, so a bookmark moves on with the calendar. */
export const PRESETS = [
  { range: "1", label: "Today" },
  { range: "7", label: "7 days" },
  { range: "30", label: "30 days" },
  { range: "90", label: "90 days" },
  { range: "all", label: "All" },
];

export type Scope = { from: string; to: string; tenant: string | undefined };

/** Undefined if the address names its own days. */
export function presetOf({ query }: Address): string | undefined {
  if (query.from || query.to) return undefined;
  return PRESETS.find(({ range }) => range === query.range)?.range ?? "30";
}

export function scopeOf(address: Address, session: ConsoleSession): Scope {
  const { today, firstDay = today } = session;
  const { from = firstDay, to = today, tenant } = address.query;
  const preset = presetOf(address);
  if (preset === undefined || preset === "all") return { from, to, tenant };
  return { from: addDays(today, 1 - Number(preset)), to, tenant };
}

/** As many days, just before. */
export function scopeBefore({ from, to, tenant }: Scope): Scope {
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  return { from: addDays(from, -length), to: addDays(from, -1), tenant };
}

function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}
