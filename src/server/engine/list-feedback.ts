import type { Store } from "../turn/store.js";
import { messageText, type StoredFeedback, stepText, type Turn } from "../turn/turn.js";

/** The rated turns are read this many at a time, so memory doesn't grow with the database. */
const BATCH = 50;

/** A user's rating, with what it is about. */
export interface FeedbackEntry extends StoredFeedback {
  conversationId: string;
  /** As `forUser` gave it. */
  tenant?: string;
  /** The answer's id. An answer that was written again keeps it, so several entries may share one. */
  messageId: string;
  /** When the user's message came, in ISO 8601. */
  createdAt: string;
  question: string;
  /** The text that the turn ended with when it was rated. */
  answer: string;
}

/** All users' feedback, the latest message first. */
export async function* listFeedback(
  store: Pick<Store, "listRatedTurns">,
): AsyncGenerator<FeedbackEntry> {
  let turns = await store.listRatedTurns(BATCH);
  while (turns.length > 0) {
    yield* turns.flatMap(entriesOf);
    turns = await store.listRatedTurns(BATCH, turns.at(-1));
  }
}

function entriesOf(turn: Turn): FeedbackEntry[] {
  const { feedback, ratedAnswers = [], regeneration } = turn;
  const last = regeneration?.previous ? regeneration.previous.answer : turn.steps.at(-1);
  const current = feedback ? [{ text: last ? stepText(last) : "", feedback }] : [];
  return [...current, ...ratedAnswers.toReversed()].map((rated) => ({
    conversationId: turn.conversationId,
    tenant: turn.tenant,
    messageId: turn.id,
    createdAt: new Date(turn.createdAt).toISOString(),
    question: messageText(turn),
    answer: rated.text,
    ...rated.feedback,
  }));
}
