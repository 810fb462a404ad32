/** Runs calls one after another, except that `readOnly` neighbours overlap. */
export async function runInOrder<Call>(
  calls: readonly Call[],
  isReadOnly: (call: Call) => boolean,
  run: (call: Call) => Promise<void>,
): Promise<void> {
  // Asked as late as possible, since an earlier call may register the function.
  const mayOverlap = (index: number): boolean =>
    index < calls.length && isReadOnly(calls[index] as Call);

  let start = 0;
  while (start < calls.length) {
    let end = start + 1;
    if (mayOverlap(start)) {
      while (mayOverlap(end)) end++;
    }
    await Promise.all(calls.slice(start, end).map(run));
    start = end;
  }
}
