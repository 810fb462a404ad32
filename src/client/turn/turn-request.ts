import type { TurnRequest } from "../../protocol/wire.js";
import { latestCalls, type TurnRecord } from "./turn-record.js";

/** What every request about a turn carries. Sending any of it again changes nothing. */
export function turnRequest(turn: TurnRecord): TurnRequest {
  const { conversationId, turnId, text, unsent, retry, results } = turn;
  const message = unsent && { text, ...unsent };
  return { conversationId, turnId, message, retry, results, from: settledSteps(turn) };
}

/** How many steps can no longer change, and so needn't be sent to this page again. */
export function settledSteps(turn: TurnRecord): number {
  // Continuing a failed turn drops the text that it ended with.
  if (!turn.server || turn.server.status === "ERROR") return 0;
  const isLastOpen = latestCalls(turn).some(({ state }) => state !== "finished");
  return turn.server.steps.length - (isLastOpen ? 1 : 0);
}
