// The transitions that write a turn's answer again. They follow the rules in `transitions.ts`.
import type { ErrorBody } from "../../protocol/errors.js";
import { stepText, type Turn } from "./turn.js";

/** Whether the turn still has the answer that a page saw at `revision`. */
export function isRegenerable(turn: Turn, revision: number): boolean {
  const hasAnswer = turn.status === "DONE" || turn.status === "CANCELED";
  // Feedback raises the revision too, so only another regeneration makes the page's out of date.
  return hasAnswer && revision >= (turn.regeneration?.revision ?? 0) && revision <= turn.revision;
}

export function isRegenerating(turn: Turn): boolean {
  return turn.regeneration?.previous !== undefined;
}

/** Sets the answer aside, and runs the turn from its last results. `fresh` is what the request brings. */
export function regenerate(turn: Turn, revision: number, fresh: Partial<Turn>): Turn {
  if (!isRegenerable(turn, revision)) return turn;
  const { status, steps, warnings } = turn;
  const answer = steps.find(({ calls }) => calls.length === 0);
  return {
    ...turn,
    ...fresh,
    status: "RUNNING",
    lease: turn.lease + 1,
    attempt: turn.attempt + 1,
    takeovers: 0,
    steps: steps.filter((step) => step !== answer),
    warnings: warnings.filter(({ code }) => code !== "answer_cut"),
    regeneration: { revision: turn.revision + 1, previous: { status, answer, warnings } },
  };
}

/**
 * For a change to what precedes the answer that was set aside. Should that answer come back, its
 * signed reasoning is no longer valid.
 */
export function outdatePreviousAnswer(turn: Turn): Turn {
  if (!turn.regeneration?.previous?.answer) return turn;
  const { previous } = turn.regeneration;
  const answer = { ...turn.regeneration.previous.answer, prefix: "" };
  return { ...turn, regeneration: { ...turn.regeneration, previous: { ...previous, answer } } };
}

/** For a stop that overtook its request, which then starts nothing. */
export function forestallRegeneration(turn: Turn, revision: number): Turn {
  if (!isRegenerable(turn, revision)) return turn;
  return { ...turn, regeneration: { revision: turn.revision + 1 } };
}

/** A new answer takes the old one's place only once it is whole. After any other ending the old is back. */
export function endRegeneration(turn: Turn, isWhole: boolean, error: ErrorBody | undefined): Turn {
  if (!turn.regeneration?.previous) return turn;
  const { revision, previous } = turn.regeneration;
  const { user, instructions, ...rest } = turn;
  const ended = { ...rest, page: { ...turn.page, context: {} }, regeneration: { revision, error } };
  const { status, answer, warnings } = previous;
  if (!isWhole)
    return { ...ended, status, warnings, steps: answer ? [...turn.steps, answer] : turn.steps };

  // The feedback was about the old answer. A thumb down is often why a new one was asked for, so
  // it is kept for the app's owner.
  const { feedback, ratedAnswers = [], ...unrated } = ended;
  if (feedback) {
    const rated = { text: answer ? stepText(answer) : "", feedback };
    return { ...unrated, status: "DONE", ratedAnswers: [...ratedAnswers, rated] };
  }
  return { ...ended, status: "DONE" };
}
