/** Runs calls one after another, except that `readOnly` neighbours overlap. */
export async function runInOrder<Call>(
  calls: readonly Call[],
  isReadOnly: (call: Call) => boolean,
  run: (call: Call) => Promise<void>,
): Promise<void> {
  for (let start = 0, end = 1; start < calls.length; start = end++) {
    // Asked as late as possible, since an earlier call may register the function.
    const overlaps = (index: number): boolean =>
      index < calls.length && isReadOnly(calls[index] as Call);
    while (overlaps(start) && overlaps(end)) end++;
    await Promise.all(calls.slice(start, end).map(run));
  }
}
