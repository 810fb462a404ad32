import type { TurnRequest } from "../../protocol/wire.js";
import { settledSteps, type TurnRecord } from "./turn-record.js";

/** What every request about a turn carries. Sending any of it again changes nothing. */
export function turnRequest(turn: TurnRecord): TurnRequest {
  const { conversationId, turnId, text, unsent, retry, results } = turn;
  const message = unsent && { text, ...unsent };
  return { conversationId, turnId, message, retry, results, from: settledSteps(turn) };
}
