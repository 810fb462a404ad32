// A large result that no longer earns its place is shown as its start and an id to read it by.

import { cutToBytes } from "../../base/bytes.js";
import { isObject, type Json } from "../../base/json.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import { isRefusedStep, type Turn } from "../turn/turn.js";
import { badOffset, isOffset, pageBytes } from "./paging.js";
import { asTold, resultText } from "./result-text.js";

/**
 * Reached through `call_function`, so that it costs no tokens before a result is cleared. No app's
 * function can have this name, because of the colon.
 */
export const READ_RESULT = "history:read_result";

/** The size that a cleared result is cut to. */
export const CLEARED_BYTES = 400;

/** Below this, the note on how to read a result would take up most of what clearing saves. */
const LARGE_CHARACTERS = 600;

export function resultId(position: number, step: number, call: number): string {
  return `${position}.${step}.${call}`;
}

/** Every request shows the cleared results again, and cutting one costs as much as its whole size. */
const clearedForms = new WeakMap<Outcome, Outcome | undefined>();

/** An outcome as the model is told it. Of a large one, the status and the start, and how to get the rest. */
export function shortenOutcome(outcome: Outcome, bytes: number, id: string): Outcome {
  const start = bytes === CLEARED_BYTES ? clearedFormOf(outcome) : startOf(outcome, bytes);
  if (!start) return asTold(outcome);
  const call = JSON.stringify({ name: READ_RESULT, arguments: { id } });
  const note = `This was cut to save space. To read it all without running it again, use call_function with ${call}.`;
  return { ...start, note: outcome.note ? `${outcome.note} ${note}` : note };
}

function clearedFormOf(outcome: Outcome): Outcome | undefined {
  if (!clearedForms.has(outcome)) clearedForms.set(outcome, startOf(outcome, CLEARED_BYTES));
  return clearedForms.get(outcome);
}

/** Undefined if cutting it to `bytes` would save little or nothing. */
function startOf(outcome: Outcome, bytes: number): Outcome | undefined {
  const whole = resultText(outcome);
  if (whole.length <= LARGE_CHARACTERS) return undefined;
  const fitted = fitOutcome({ ...asTold(outcome), files: undefined }, bytes);
  return resultText(fitted) === whole ? undefined : fitted;
}

/**
 * Answers a call of `READ_RESULT` with one page of at most about `bytes`. An id names no
 * conversation, so it can reach only what `turnAt` finds in the current one.
 */
export async function readResult(
  args: Json,
  bytes: number,
  turnAt: (position: number) => Promise<Turn | undefined>,
): Promise<Outcome> {
  const { id, offset = 0 } = isObject(args) ? args : {};
  const match = typeof id === "string" && /^(\d{1,9})\.(\d{1,9})\.(\d{1,9})$/.exec(id);
  if (!match)
    return failed(
      "invalid_arguments",
      `${READ_RESULT} needs "id", as a cut result's note gives it.`,
    );

  const turn = await turnAt(Number(match[1]));
  const step = turn?.steps[Number(match[2])];
  const call = step?.calls[Number(match[3])];
  if (!turn || !step || !call?.outcome || isRefusedStep(turn, step))
    return failed("no_such_result", `This conversation has no result "${id}" to read.`);

  const whole = resultText(call.outcome, undefined, call.arguments);
  if (!isOffset(offset, whole.length)) return badOffset(whole.length);

  const text = cutToBytes(whole.slice(offset), pageBytes(bytes));
  const end = offset + text.length;
  if (end === whole.length) return { status: "success", result: text };
  const note = `This is characters ${offset} to ${end} of ${whole.length}. For more, call again with "offset": ${end}.`;
  return { status: "success", result: text, note };
}
