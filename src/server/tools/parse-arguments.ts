import { isObject, type Json, type JsonObject, nestsDeeperThan } from "../../base/json.js";
import { wellFormedJson } from "../../base/text.js";
import { toError } from "../../base/to-error.js";
import { VALUE_LEVELS } from "../../protocol/limits.js";
import { findChangedNumber, findRoundedNumber } from "../../schema/exact-numbers.js";

export type ParsedArguments = { args: JsonObject } | { error: string };

const CUT_OFF = "the arguments were cut off at the output limit. Send shorter ones.";

/**
 * Reads a call's arguments from the text that the model wrote, or says why the call can't run.
 * `mayBeCut` is set for the last call of a reply that ended early.
 */
export function parseArguments(text: string, mayBeCut = false): ParsedArguments {
  // A call that was cut right after its name looks just like one without arguments.
  if (!text.trim()) return mayBeCut ? notRun(CUT_OFF) : { args: {} };

  let value: Json;
  try {
    value = JSON.parse(text) ?? {};
  } catch (error) {
    return notRun(
      mayBeCut ? CUT_OFF : `the arguments aren't valid JSON. ${toError(error).message}`,
    );
  }
  // Some models encode the object twice.
  if (typeof value === "string" && value.trimStart().startsWith("{")) return parseArguments(value);
  if (!isObject(value)) return notRun("the arguments must be a JSON object.");
  if (nestsDeeperThan(value, VALUE_LEVELS)) {
    return notRun(`the arguments nest over ${VALUE_LEVELS} levels deep.`);
  }
  const numberProblem = findChangedNumber(text) ?? findRoundedNumber(value);
  return numberProblem ? notRun(numberProblem) : { args: wellFormedJson(value) };
}

function notRun(reason: string): ParsedArguments {
  return { error: `Not run: ${reason}` };
}
