import { isObject, type Json } from "../../base/json.js";
import type { AgentError } from "../../protocol/errors.js";
import type { WireAnswer } from "../../protocol/wire.js";
import { answerProblems, editProblems } from "../../schema/check-answer.js";
import { refused } from "../base/errors.js";
import { type Ask, openCalls, type Turn } from "../turn/turn.js";

/** Sorts out the answers that a waiting call can take. `refusal` says why another can't be taken. */
export function checkAnswers(
  turn: Turn,
  given: Record<string, WireAnswer> = {},
): { answers: Map<string, WireAnswer>; refusal?: AgentError } {
  const answers = new Map<string, WireAnswer>();
  let refusal: AgentError | undefined;
  for (const { id, state, ask } of openCalls(turn)) {
    const answer = given[id];
    if (!answer || !ask || state !== "waiting") continue;
    const problems = problemsOf(answer.value, ask).slice(0, 20).join("; ");
    if (problems)
      refusal ??= refused("invalid_answer", `The answer to ${id} isn't valid: ${problems}.`);
    else answers.set(id, answer);
  }
  return { answers, refusal };
}

function problemsOf(value: Json, ask: Ask): string[] {
  if (ask.kind === "question") return answerProblems(value ?? null, ask.body);
  // The tool's own checks come just before it runs.
  const edit = isObject(value) ? value.arguments : undefined;
  return edit === undefined ? [] : editProblems(edit);
}
