// What a person may say to a waiting call. The page and the server make the same checks.
import { isObject, type Json, nestsDeeperThan } from "../base/json.js";
import { VALUE_LEVELS } from "../protocol/limits.js";
import { ANSWER_CHARACTERS, EDIT_CHARACTERS, type QuestionBody } from "../protocol/questions.js";
import { findProblems } from "./find-problems.js";

/** What is wrong with an answer. A person can always answer in their own words. */
export function answerProblems(
  answer: Json,
  { choices, multiple, fields }: QuestionBody,
): string[] {
  if (JSON.stringify(answer).length > ANSWER_CHARACTERS)
    return [`it may have ${ANSWER_CHARACTERS} characters at most`];
  if (typeof answer === "string") return answer.trim() ? [] : ["it is empty"];
  if (fields) return findProblems(answer, fields);
  if (!choices) return ["it must be text"];
  if (!Array.isArray(answer)) return ["it must be text or a list of choices"];
  const maxItems = multiple ? choices.length : 1;
  const items = { enum: choices };
  return findProblems(answer, { items, minItems: 1, maxItems, uniqueItems: true });
}

/** What rules edited arguments out, whatever function they are for. */
export function editProblems(edit: Json): string[] {
  if (!isObject(edit)) return ["the arguments must be an object"];
  if (nestsDeeperThan(edit, VALUE_LEVELS))
    return [`the arguments may nest ${VALUE_LEVELS} levels deep at most`];
  if (JSON.stringify(edit).length > EDIT_CHARACTERS)
    return [`the arguments may have ${EDIT_CHARACTERS} characters at most`];
  return [];
}
