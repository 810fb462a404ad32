import { shorten, wellFormed } from "../../base/text.js";
import { effectOf } from "../../protocol/effect.js";
import type { Pace } from "../base/pacer.js";
import { isRefusedStep, messageFiles, messageText, stepText, type Turn } from "../turn/turn.js";
import { describeUndo } from "../turn/undo-notes.js";
import { resultId } from "./cleared-results.js";
import { describeAction } from "./edit-note.js";
import { isShown } from "./history.js";
import { asTold } from "./result-text.js";

/** Enough of a call's arguments and result to name what it was about. */
const DETAIL_CHARACTERS = 400;

/**
 * A turn for the summarizer, as one JSON object on each line. Whatever a page or a result says
 * stays inside a string, so it can't pass for a line of the user's.
 */
export async function transcriptOf(
  turn: Turn,
  mostCharacters: number,
  pace: Pace,
): Promise<string> {
  if (!isShown(turn)) return "";
  const detail = (value: unknown): string | undefined =>
    value === undefined
      ? undefined
      : excerpt(JSON.stringify(value), Math.min(DETAIL_CHARACTERS, mostCharacters));

  const entries: object[] = [{ user: excerpt(messageText(turn), mostCharacters) }];
  for (const { id, name } of messageFiles(turn)) entries.push({ attachedFile: name, id });
  // They were made before the message, in turns that it replaced.
  entries.unshift(...(turn.standing ?? []).map(describeAction));
  for (const [stepIndex, step] of turn.steps.entries()) {
    const text = stepText(step).trim();
    if (text) entries.push({ assistant: excerpt(text, mostCharacters) });
    for (const [index, call] of step.calls.entries()) {
      const { name, arguments: args, outcome } = call;
      if (!outcome) continue;
      const details = !isRefusedStep(turn, step) && {
        result: detail(asTold(outcome).result ?? outcome.error),
        callsMade: detail(outcome.script?.calls.filter(({ readOnly }) => !readOnly)),
        resultId: resultId(turn.position, stepIndex, index),
      };
      const { code } = outcome;
      entries.push({
        call: name,
        arguments: detail(outcome.arguments ?? args),
        effect: effectOf(outcome),
        code,
        userPressedUndo: describeUndo(call),
        ...details,
      });
      await pace();
    }
  }
  if (turn.status !== "DONE") entries.push({ ended: turn.status });
  return entries.map((entry) => JSON.stringify(entry)).join("\n");
}

/** The start and the end of a long text. People put what they want before or after what they paste. */
export function excerpt(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const half = Math.ceil(characters / 2);
  return `${shorten(text, half)} […] ${wellFormed(text.slice(-half))}`;
}
