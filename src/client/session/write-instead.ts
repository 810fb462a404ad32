// What a new message does to the calls that wait for a person.
import { cancelled } from "../../protocol/outcome.js";
import { ANSWER_CHARACTERS } from "../../protocol/questions.js";
import type { Services } from "../services.js";
import { stop } from "../turn/transitions.js";
import type { TurnRecord } from "../turn/turn-record.js";

const WROTE_INSTEAD = cancelled(
  "declined",
  "The user wrote a new message instead of approving, so this call was declined and did not run.",
);

/** Answers the conversation's oldest question, if one waits, and gives the turn that asked. */
export function answerWith(
  text: string,
  { questions, turns }: Services,
  conversationId: string | undefined,
): TurnRecord | undefined {
  const entry = questions.waiting.find(({ asked }) => asked.conversationId === conversationId);
  if (!entry?.turnId || JSON.stringify(text).length > ANSWER_CHARACTERS) return undefined;
  questions.answer(entry.asked.invocationId, text);
  return turns.get(entry.turnId);
}

/** Stops those of the turns that wait for a person, and declines the calls that they asked about. */
export function stopAsking(shown: TurnRecord[], { turns, approvals, questions }: Services): void {
  for (const { turnId } of shown) {
    const waiting = approvals.waiting.filter((entry) => entry.turnId === turnId);
    if (waiting.length === 0 && !questions.waiting.some((entry) => entry.turnId === turnId))
      continue;
    const direct = waiting.filter(({ asked }) => !asked.scriptId);
    const declined = Object.fromEntries(
      direct.map(({ asked }) => [asked.invocationId, WROTE_INSTEAD]),
    );
    turns.change(turnId, (own) => stop({ ...own, results: { ...own.results, ...declined } }));
  }
}
