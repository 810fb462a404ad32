import { hasEnded, type TurnRequest } from "../../protocol/wire.js";
import { latestCalls, type TurnRecord } from "./turn-record.js";

/** What every request about a turn carries. Sending any of it again changes nothing. */
export function turnRequest(turn: TurnRecord): TurnRequest {
  const { conversationId, turnId, text, unsent, retry, results } = turn;
  const files = turn.files?.length ? turn.files : undefined;
  const message = unsent && { text, files, ...unsent };
  const again = turn.regenerate ? { regenerate: retry } : { retry };
  const answers = answersToQuestions(turn);
  return { conversationId, turnId, message, ...again, results, answers, from: settledSteps(turn) };
}

/** Like a result, an answer is sent even with a stop. An approval goes only with the turn's next step. */
function answersToQuestions(turn: TurnRecord): TurnRequest["answers"] {
  const questions = new Set(latestCalls(turn).flatMap(({ id, question }) => (question ? id : [])));
  const entries = Object.entries(turn.answers).filter(([id]) => questions.has(id));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** How many steps can no longer change, and so needn't be sent to this page again. */
export function settledSteps(turn: TurnRecord): number {
  // Taking an ended turn up again drops the text that it ended with.
  if (!turn.server || hasEnded(turn.server.status)) return 0;
  const isLastOpen = latestCalls(turn).some(({ state }) => state !== "finished");
  return turn.server.steps.length - (isLastOpen ? 1 : 0);
}
