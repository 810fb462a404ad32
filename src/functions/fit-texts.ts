import { countBytes, cutToBytes } from "../base/bytes.js";
import { type Json, nestsDeeperThan } from "../base/json.js";
import { VALUE_LEVELS, WHOLE_RESULT_BYTES } from "../protocol/limits.js";
import type { Outcome } from "../protocol/outcome.js";

/** Kept free for the note that says what was cut. */
const NOTE_BYTES = 250;
const SHORTEST_TEXT_BYTES = 20;

/** Cuts an outcome's result and error to `bytes` in all, and says so. A script's report is left as it is. */
export function fitTexts(outcome: Outcome, bytes: number): Outcome {
  const fitted = { ...outcome };
  const room = outcome.script ? bytes - Math.min(bytes / 2, jsonBytes(outcome.script.logs)) : bytes;
  if (outcome.error && countBytes(outcome.error) > room) {
    fitted.error = cutAsJsonString(outcome.error, room - NOTE_BYTES);
    fitted.note ??= "The error was too long, so this is only its start.";
  }
  const forModel = outcome.modelOutput === undefined ? "result" : "modelOutput";
  const cut = cutValue(outcome[forModel], room);
  if (cut) {
    fitted[forModel] = cut.start;
    fitted.note ??= `The result was cut: it has ${cut.size} bytes and the limit is ${bytes}. This is only its start. Ask for less, or filter it in a script.`;
  }
  const wholeBytes = Math.max(bytes, WHOLE_RESULT_BYTES);
  const cutForCard = forModel === "modelOutput" && cutValue(outcome.result, wholeBytes);
  if (cutForCard) {
    fitted.result = cutForCard.start;
    fitted.note ??= `The chat keeps only the start of the full result: it has ${cutForCard.size} bytes and the limit is ${wholeBytes}.`;
  }
  return fitted;
}

/** The start of a value that is too large or too deep, as text, and the size of the whole. */
function cutValue(
  value: Json | undefined,
  bytes: number,
): { start: string; size: number } | undefined {
  if (value === undefined) return undefined;
  const json = JSON.stringify(value);
  const size = countBytes(json);
  if (size <= bytes && !nestsDeeperThan(value, VALUE_LEVELS)) return undefined;
  const text = typeof value === "string" ? value : json;
  return { start: cutAsJsonString(text, bytes - NOTE_BYTES), size };
}

export function jsonBytes(value: unknown): number {
  return countBytes(JSON.stringify(value));
}

/** The start of `text` that fits in `bytes`, with the escapes that it gains as a JSON string. */
export function cutAsJsonString(text: string, bytes: number): string {
  const room = Math.max(SHORTEST_TEXT_BYTES, Math.floor(bytes));
  let start = cutToBytes(text, room);
  for (let size = jsonBytes(start); size > room; size = jsonBytes(start)) {
    start = cutToBytes(start, Math.floor((countBytes(start) * room) / size));
  }
  return start;
}
