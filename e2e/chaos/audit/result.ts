/** What an audit found: how often each thing happened, and what went wrong. */
export class Result {
  counts = {};
  faults = [];

  count(name, times = 1) {
    this.counts[name] = (this.counts[name] ?? 0) + times;
  }
}

export function sumResults(results) {
  const sum = new Result();
  for (const { counts, faults } of results) {
    for (const [name, times] of Object.entries(counts)) sum.count(name, times);
    sum.faults.push(...faults);
  }
  return sum;
}
