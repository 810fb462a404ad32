// Errors by which a handler says how far its call got. After any other, a write counts as possibly
// done. `run-call.ts` tells them by their names.

/** For a call that has had no effect. */
export function notDone(message: string): Error {
  return Object.assign(new Error(message), { name: "NotDoneError" });
}

/** For a call that can't tell whether it has worked or failed. */
export function outcomeUnknown(message: string, options?: ErrorOptions): Error {
  return Object.assign(new Error(message, options), { name: "InterruptedError" });
}

/** Proxies send these when they give up on a request that may still be running. */
const GIVEN_UP = [408, 499];

/** Whether an HTTP status says that its request wasn't carried out. */
export function isRefusal(status: number): boolean {
  return status >= 400 && status < 500 && !GIVEN_UP.includes(status);
}
