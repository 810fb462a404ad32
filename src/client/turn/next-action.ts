import { unsentMessageFiles } from "../files/unsent-files.js";
import { openCalls } from "./call-transitions.js";
import { isOver, type TurnRecord } from "./turn-record.js";

export type Action = "send" | "run-calls" | "send-stop" | "finish";

/** What the page that acts on a turn does next. */
export function nextAction(turn: TurnRecord): Action {
  if (isOver(turn)) return "finish";
  if (turn.failure) {
    // A server that never took the turn up isn't waiting for this page.
    return turn.unsent || turn.retry !== undefined ? "finish" : "send-stop";
  }
  // A message is sent only after its files, so without them the server has never heard of it.
  if (turn.stop) return unsentMessageFiles(turn).length > 0 ? "finish" : "send-stop";
  return turn.inTouch && openCalls(turn).length > 0 ? "run-calls" : "send";
}

/** The server has answered all that this page sent, and a retry has either applied or never will. */
export function completeExchange(turn: TurnRecord): TurnRecord {
  return { ...turn, inTouch: true, retry: undefined, notice: undefined };
}

export function showNotice(turn: TurnRecord, notice: TurnRecord["notice"]): TurnRecord {
  return turn.notice === notice ? turn : { ...turn, notice };
}
