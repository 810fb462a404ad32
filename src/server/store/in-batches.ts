/** Divides `items`, in order, into batches of at most `most`. An item that is larger gets its own. */
export function inBatches<Item>(
  items: Item[],
  sizeOf: (item: Item) => number,
  most: number,
): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    const last = batches.at(-1);
    if (last && size <= room) {
      last.push(item);
      room -= size;
    } else {
      batches.push([item]);
      room = most - size;
    }
  }
  return batches;
}
