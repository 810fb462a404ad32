import type { Durations } from "../../../protocol/console.js";

/**
 * Numbers by name. Related ones share a prefix, as in `error:model_timeout`, and none is 0.
 * `total` is what a tally is ranked by.
 */
export type Counts = Record<string, number>;

/** Codes and fields come from pages and models, which could otherwise grow a tally without end. */
const OPEN_ENDED = /^(error|code|field):/;
const MOST_COUNTS = 500;

/** A histogram's bucket is this much wider than the one before, so its middle is at most 5% off. */
const BUCKET_GROWTH = 1.1;

export function count(counts: Counts, name: string, amount = 1): void {
  if (amount !== 0) counts[name] = (counts[name] ?? 0) + amount;
}

/** With `sign` -1, it subtracts. */
export function addCounts(sum: Counts, counts: Counts, sign = 1): Counts {
  for (const name in counts) count(sum, name, sign * (counts[name] ?? 0));
  return sum;
}

/** Changes stored counts. What they have no room to name is counted as `(other)`. */
export function applyChange(stored: Counts, change: Counts): Counts {
  const counts = { ...stored };
  let size = Object.keys(counts).length;
  for (const [name, amount] of Object.entries(change)) {
    const prefix = OPEN_ENDED.exec(name)?.[0];
    const before = counts[name] ?? 0;
    if (!prefix) count(counts, name, amount);
    else if (before === 0 && size >= MOST_COUNTS) count(counts, `${prefix}(other)`, amount);
    else {
      const own = Math.max(amount, -before);
      count(counts, name, own);
      count(counts, `${prefix}(other)`, amount - own);
    }
    if (before === 0) size++;
  }
  return Object.fromEntries(Object.entries(counts).filter(([, amount]) => amount !== 0));
}

/** The counts of one prefix, without it, the largest first. */
export function countsOf(counts: Counts, prefix: string): [name: string, amount: number][] {
  return withPrefix(counts, prefix).sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
}

function withPrefix(counts: Counts, prefix: string): [name: string, amount: number][] {
  const start = `${prefix}:`;
  return Object.keys(counts)
    .filter((name) => name.startsWith(start))
    .map((name) => [name.slice(start.length), counts[name] ?? 0]);
}

export function countDuration(counts: Counts, prefix: string, ms: number): void {
  const bucket = Math.round(Math.log(Math.max(1, ms)) / Math.log(BUCKET_GROWTH));
  count(counts, `${prefix}:${bucket}`);
}

export function durationsOf(counts: Counts, prefix: string): Durations | undefined {
  const buckets = withPrefix(counts, prefix)
    .map(([bucket, amount]) => ({ bucket: Number(bucket), amount }))
    .sort((a, b) => a.bucket - b.bucket);
  const total = buckets.reduce((sum, { amount }) => sum + amount, 0);

  function percentile(percent: number): number {
    let left = Math.ceil((total * percent) / 100);
    for (const { bucket, amount } of buckets) {
      left -= amount;
      if (left <= 0) return Math.round(BUCKET_GROWTH ** bucket);
    }
    return 0;
  }
  return total > 0 ? { median: percentile(50), p95: percentile(95) } : undefined;
}
