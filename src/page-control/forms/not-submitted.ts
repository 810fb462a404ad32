/** Fails a call, and says that it has had no effect: the chat doesn't warn that it may have. */
export function notSubmitted(reason: string): Error {
  return Object.assign(new Error(`The form wasn't submitted. ${reason}`), { name: "NotDoneError" });
}
