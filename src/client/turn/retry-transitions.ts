// How a turn that has ended is taken up again, as pure functions.
import { contentOf, type TurnRecord } from "./turn-record.js";

/** Takes a failed turn up again from where it is. Nothing that it has done is done again. */
export function continueFailed(turn: TurnRecord): TurnRecord {
  const retry = turn.server?.status === "ERROR" ? turn.server.revision : undefined;
  return { ...turn, retry, failure: undefined, stop: undefined, silent: undefined };
}

/** Asks for the answer to be written again. */
export function askAgain(turn: TurnRecord): TurnRecord {
  // The app has the old text even if it came with the history, and must be told to drop it.
  const announced = { ...turn.announced, text: contentOf(turn) };
  return { ...continueFailed(turn), retry: turn.server?.revision, regenerate: true, announced };
}
