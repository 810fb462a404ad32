type Scope = Document | ShadowRoot;

/** Stands for the reading in progress. A reading is synchronous, so the page can't change in it. */
let reading: object | undefined;

/** Runs `read`, during which what `perReading` wraps is worked out only once. */
export function asOneReading<Result>(read: () => Result): Result {
  if (reading) return read();
  reading = {};
  try {
    return read();
  } finally {
    reading = undefined;
  }
}

/** Wraps a search of a whole document or shadow root, which is too slow to repeat for each node. */
export function perReading<Found>(search: (scope: Scope) => Found): (node: Node) => Found {
  const readings = new WeakMap<object, Map<Scope, Found>>();
  return (node) => {
    const scope = node.getRootNode() as Scope;
    if (!reading) return search(scope);
    const found = readings.get(reading) ?? new Map<Scope, Found>();
    readings.set(reading, found);
    if (!found.has(scope)) found.set(scope, search(scope));
    return found.get(scope) as Found;
  };
}
