import type { Json } from "../../base/json.js";
import { invalidRequest } from "../../protocol/errors.js";
import type { QuestionBody } from "../../protocol/questions.js";
import { answerProblems } from "../../schema/check-answer.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { answerCall, updateCall } from "../turn/call-transitions.js";
import { waitForAnswer } from "./wait-for-answer.js";

/** Shows a question of the model's, and resolves once it is answered or the turn's work ends. */
export async function askQuestion(
  turn: ActingTurn,
  invocationId: string,
  body: QuestionBody,
): Promise<void> {
  const { questions, events } = turn.services;
  const { turnId, conversationId } = turn.record;
  const signal = turn.workSignal;
  if (signal.aborted) return;

  function accept(value: Json): Json {
    const problems = answerProblems(value, body).join("; ");
    if (problems) throw invalidRequest("invalid_answer", `The answer isn't valid: ${problems}.`);
    // It is in the outbox before `answerQuestion` returns, since the page may be about to go.
    turn.change((record) => answerCall(record, invocationId, { round: 0, value }));
    turn.change((record) => updateCall(record, invocationId, { phase: "queued" }));
    return value;
  }

  const question = { invocationId, conversationId, ...body };
  const answered = waitForAnswer(questions, question, { turnId, signal, accept });
  turn.change((record) => updateCall(record, invocationId, { phase: "awaiting-approval" }));
  events.emit("function:awaiting-answer", structuredClone(question));
  // The server gives an unanswered question its result when the turn ends.
  await answered.catch(() => {});
}
