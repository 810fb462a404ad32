import { setImmediate } from "node:timers/promises";

/** How long work may hold the event loop before it lets others run. */
export const SLICE_MS = 8;

/** Resolves once the event loop has served its timers and sockets. */
export async function letOthersRun(): Promise<void> {
  // Work that a socket started would reach a single immediate before either is looked at again.
  await setImmediate();
  await setImmediate();
}

/** Long work awaits this between its pieces, so that requests are served meanwhile. */
export type Pace = () => Promise<void>;

/** The work stops, by a rejection, once the signal aborts. */
export function pacer(signal?: AbortSignal): Pace {
  let since = performance.now();
  return async () => {
    signal?.throwIfAborted();
    if (performance.now() - since < SLICE_MS) return;
    await letOthersRun();
    since = performance.now();
  };
}

/** Runs one piece of long work, and lets others run if it is time to. */
export type RunPiece = <Result>(work: () => Result) => Promise<Result>;

/** Stands in for `Meter.run` where nobody is charged for the time. */
export function runUncharged(): RunPiece {
  const pace = pacer();
  return async (work) => {
    const result = work();
    await pace();
    return result;
  };
}
