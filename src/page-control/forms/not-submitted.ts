import { notDone } from "../../functions/call-errors.js";

/** Fails a call, and says that it has had no effect: the chat doesn't warn that it may have. */
export function notSubmitted(reason: string): Error {
  return notDone(`The form wasn't submitted. ${reason}`);
}
