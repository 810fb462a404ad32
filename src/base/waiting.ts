/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Resolves after `ms`, or sooner when the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
    if (signal?.aborted) end();
  });
}

/** Settles as `work` does, or resolves undefined after `ms`. */
export async function within<Value>(ms: number, work: Value): Promise<Awaited<Value> | undefined> {
  const done = new AbortController();
  const timeout = pause(ms, done.signal).then(() => undefined);
  return Promise.race([work, timeout]).finally(() => done.abort());
}

/** A controller that also aborts with `parent`, until it is released. */
export function childController(parent: AbortSignal): AbortController & { release(): void } {
  const child = new AbortController();
  const abort = (): void => child.abort(parent.reason);
  if (parent.aborted) abort();
  parent.addEventListener("abort", abort);
  return Object.assign(child, { release: () => parent.removeEventListener("abort", abort) });
}

export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve(value: Value): void;
  reject(reason: unknown): void;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function defer<Value = void>(): Deferred<Value> {
  const deferred = {} as Deferred<Value>;
  deferred.promise = new Promise((resolve, reject) => Object.assign(deferred, { resolve, reject }));
  return deferred;
}

const LONGEST_BACKOFF_MS = 5_000;

/** Waits longer after each failure, but not past the moment when the network comes back. */
export async function backOff(failures: number, signal: AbortSignal, atLeastMs = 0): Promise<void> {
  const waiting = childController(signal);
  globalThis.addEventListener?.("online", () => waiting.abort(), { signal: waiting.signal });
  const ms = Math.min(LONGEST_BACKOFF_MS, 100 * 2 ** failures) * (0.5 + Math.random() / 2);
  await pause(Math.max(ms, atLeastMs), waiting.signal);
  waiting.abort();
  waiting.release();
}
