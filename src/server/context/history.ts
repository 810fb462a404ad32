import { fitOutcome } from "../../functions/fit-outcome.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { CallPart, ModelMessage } from "../models/model.js";
import { type HistoryWindow, type Step, stepText, type Turn } from "../turn/turn.js";
import { resultText } from "./result-text.js";

/** Shortening goes this far below the budget, so that the requests after it extend one another again. */
const HEADROOM = 0.7;

const SMALLEST_RESULT_BYTES = 400;

/** What a vendor refused would be refused again with every later message. */
const REFUSALS = ["model_rejected", "model_filtered", "context_overflow"];
const LEFT_OUT = "The rest of this result is left out, since the request that held it was refused.";

/** The conversation as the model gets it. The last turn is the one in progress. */
export function toMessages(turns: Turn[], prefix: string): ModelMessage[] {
  return turns.flatMap((turn) => turnMessages(turn, prefix));
}

function turnMessages(turn: Turn, prefix: string): ModelMessage[] {
  // The refused request added the last results, or the user's message if there are none.
  const wasRefused = REFUSALS.includes(turn.error?.code ?? "");
  const lastWithCalls = turn.steps.findLast(({ calls }) => calls.length > 0);
  if (wasRefused && !lastWithCalls) return [];

  const { cut } = turn.window;
  const messages: ModelMessage[] = [{ role: "user", context: turn.preface, text: turn.text }];
  turn.steps.forEach((step, index) => {
    if (step.calls.length === 0 && !stepText(step).trim()) return;
    messages.push({ role: "assistant", parts: step.parts, stale: step.prefix !== prefix });
    if (step.calls.length === 0) return;
    const shown = wasRefused && step === lastWithCalls ? withStatusesOnly(step) : step;
    messages.push(resultsOf(shown, cut && index < cut.steps ? cut.bytes : undefined));
  });
  // Some vendors refuse a user's message that doesn't follow an answer.
  if (turn.status !== "RUNNING" && messages.at(-1)?.role !== "assistant") {
    const text =
      turn.status === "CANCELED" ? "(Stopped before an answer.)" : "(No answer was given.)";
    messages.push({ role: "assistant", parts: [{ type: "text", text }], stale: false });
  }
  return messages;
}

function withStatusesOnly({ note, ...step }: Step): Step {
  const calls = step.calls.map((call) => {
    const { status, code } = call.outcome as Outcome;
    return { ...call, outcome: { status, code, note: LEFT_OUT } };
  });
  return { ...step, calls };
}

/**
 * The note rides in the last result. As a user's message it would end the model's turn, and with
 * that vendors discard its reasoning or refuse the request.
 */
function resultsOf(step: Step, bytes: number | undefined): ModelMessage {
  const parts = step.parts.filter((part): part is CallPart => part.type === "call");
  const results = parts.map(({ id, name }, index) => {
    const stored = step.calls[index]?.outcome as Outcome;
    const outcome = bytes ? fitOutcome(stored, bytes) : stored;
    const note = index === parts.length - 1 ? step.note : undefined;
    const content = resultText(outcome, note, step.calls[index]?.arguments);
    return { callId: id, name, content, isError: outcome.status !== "success" };
  });
  return { role: "tool", results };
}

/** A high guess, as `estimateTokens` makes, without encoding the text. */
export function countTokens(messages: ModelMessage[]): number {
  let bytes = 0;
  const add = (text: string): void => {
    bytes += Buffer.byteLength(text) + 16;
  };
  for (const message of messages) {
    if (message.role === "user") add(message.context + message.text);
    else if (message.role === "tool") for (const { content } of message.results) add(content);
    else
      for (const part of message.parts)
        add(part.type === "call" ? part.name + JSON.stringify(part.arguments) : part.text);
  }
  return Math.ceil(bytes / 3);
}

/**
 * A narrower window for a history that is over `budget` tokens: without the oldest turns, and then
 * with the current turn's large results cut. Whole turns go, so no call loses its result.
 * Returns the turn's own window if nothing more can be left out.
 */
export function shortenWindow(earlier: Turn[], turn: Turn, budget: number): HistoryWindow {
  const target = budget * HEADROOM;
  const sizeOf = (one: Turn): number => countTokens(turnMessages(one, ""));
  const own = sizeOf(turn);

  let first = turn.position;
  for (let total = own, index = earlier.length - 1; index >= 0; index--) {
    total += sizeOf(earlier[index] as Turn);
    if (total > target) break;
    first = (earlier[index] as Turn).position;
  }

  let window = { ...turn.window, first };
  let size = own;
  for (
    let bytes = turn.window.cut?.bytes ?? Math.ceil(budget * 3);
    own > budget && size > target;
    bytes = Math.floor(bytes * 0.7)
  ) {
    const cut = { bytes: Math.max(bytes, SMALLEST_RESULT_BYTES), steps: turn.steps.length };
    const smaller = sizeOf({ ...turn, window: { ...window, cut } });
    if (smaller < size) [window, size] = [{ ...window, cut }, smaller];
    if (bytes <= SMALLEST_RESULT_BYTES) break;
  }
  return first === turn.window.first && size === own
    ? turn.window
    : { ...window, epoch: window.epoch + 1 };
}
