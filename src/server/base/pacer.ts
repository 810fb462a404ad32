import { setImmediate } from "node:timers/promises";

const SLICE_MS = 8;

/** Long work awaits this between its pieces, so that requests are served meanwhile. */
export type Pace = () => Promise<void>;

/** The work stops, by a rejection, once the signal aborts. */
export function pacer(signal?: AbortSignal): Pace {
  let since = performance.now();
  return async () => {
    signal?.throwIfAborted();
    if (performance.now() - since < SLICE_MS) return;
    await setImmediate();
    since = performance.now();
  };
}
