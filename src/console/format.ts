// Numbers and dates as the reader's browser writes them. Days and times are in UTC.

/** Stands where there is no figure. */
export const NONE = "–";

function numbers(options: Intl.NumberFormatOptions): (value: number) => string {
  return new Intl.NumberFormat(undefined, options).format;
}

function dates(options: Intl.DateTimeFormatOptions): (date: string) => string {
  const format = new Intl.DateTimeFormat(undefined, { timeZone: "UTC", ...options });
  return (date) => format.format(new Date(date));
}

export const formatCount = numbers({});
export const formatCompact = numbers({ notation: "compact", maximumFractionDigits: 1 });
export const formatPercent = numbers({ style: "percent", maximumFractionDigits: 1 });
export const formatChange = numbers({ style: "percent", signDisplay: "exceptZero" });
export const formatSigned = numbers({ maximumFractionDigits: 1, signDisplay: "exceptZero" });

export const formatDay = dates({ dateStyle: "medium" });
export const formatShortDay = dates({ month: "short", day: "numeric" });
export const formatMoment = dates({ dateStyle: "medium", timeStyle: "short" });
export const formatHour = dates({ timeStyle: "short" });
export const formatClock = dates({ timeStyle: "medium" });

const milliseconds = numbers({ style: "unit", unit: "millisecond", maximumFractionDigits: 0 });
const seconds = numbers({ style: "unit", unit: "second", maximumFractionDigits: 1 });
const minutes = numbers({ style: "unit", unit: "minute", maximumFractionDigits: 1 });

export function formatDuration(ms: number | undefined): string {
  if (ms === undefined) return NONE;
  if (ms < 1_000) return milliseconds(ms);
  return ms < 120_000 ? seconds(ms / 1_000) : minutes(ms / 60_000);
}

const megabytes = numbers({ style: "unit", unit: "megabyte", maximumSignificantDigits: 3 });
const gigabytes = numbers({ style: "unit", unit: "gigabyte", maximumSignificantDigits: 3 });

export function formatBytes(bytes: number): string {
  return bytes < 2 ** 30 ? megabytes(bytes / 2 ** 20) : gigabytes(bytes / 2 ** 30);
}

export function formatShare(part: number, whole: number): string {
  return whole > 0 ? formatPercent(part / whole) : NONE;
}

export function formatCost(cost: number | undefined, currency: string | undefined): string {
  if (cost === undefined || !currency) return NONE;
  // One turn often costs less than a cent.
  const digits = cost > 0 && cost < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return numbers({ style: "currency", currency, ...digits })(cost);
}

/** As "1 turn" or "1,200 turns". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
