import { AsyncLocalStorage } from "node:async_hooks";

type RunInContext = ReturnType<typeof AsyncLocalStorage.snapshot>;

/** `(module (import "a" "b" (func)) (start 0))`: it calls its one import as it starts. */
const CALLS_BACK = Buffer.from("0061736d01000000010401600000020701016101620000080100", "hex");

let emptyContext: Promise<RunInContext> | undefined;

/**
 * Node has no call that leaves every `AsyncLocalStorage`. Timers, promises and even `import()`
 * inherit the context of the request that set them off, and this module may be loaded by one.
 * A WebAssembly module is started by a task of the engine's own, which inherits nothing.
 */
function captureEmptyContext(): Promise<RunInContext> {
  return new Promise((resolve, reject) => {
    const capture = (): void => resolve(AsyncLocalStorage.snapshot());
    WebAssembly.instantiate(CALLS_BACK, { a: { b: capture } }).catch(reject);
  });
}

/**
 * Runs work that serves all users, and whatever it sets off, in no request's async context. An
 * app's `auth()` reads that context, and would otherwise answer with whoever happened to come first.
 */
export async function outsideRequests<Result>(work: () => Promise<Result>): Promise<Result> {
  emptyContext ??= captureEmptyContext();
  return (await emptyContext)(work);
}
