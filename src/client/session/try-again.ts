import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import type { Message } from "../snapshot.js";
import { askAgain, continueFailed } from "../turn/retry-transitions.js";
import { isOwn, isUnderWay, statusOf, type TurnRecord } from "../turn/turn-record.js";
import type { Session } from "./session.js";

export async function retry(session: Session): Promise<Message> {
  const { services, conversation, replies } = session;
  const { turns } = services;
  const failed = conversation.turns.at(-1);
  if (failed?.regenerationFailure && failed.server) return regenerate(session);
  if (!failed || statusOf(failed) !== "ERROR") throw nothingToRetry();
  const { turnId } = failed;

  // It may still be telling the server that it has given up.
  if (isOwn(failed)) {
    await session.ownTurns.untilFinished(turnId);
    const latest = turns.get(turnId);
    if (!latest || isOwn(latest) || statusOf(latest) !== "ERROR") throw nothingToRetry();
  }
  conversation.error = undefined;
  services.files.takeFromDraft(failed.files);
  // Under the same id, a message that arrived after all isn't doubled.
  session.ownTurns.take(turnId, continueFailed);
  return replies.expect(failed);
}

export async function regenerate(session: Session): Promise<Message> {
  const { conversation, replies } = session;
  const lastAnswered = (): TurnRecord => {
    const last = conversation.turns.findLast((turn) => isOwn(turn) || !turn.unsent);
    if (last && !isUnderWay(last) && statusOf(last) !== "ERROR") return last;
    throw invalidRequest(
      "nothing_to_regenerate",
      "The last turn has no finished answer. If it failed, use retry().",
    );
  };
  // It may still be telling the server that it was stopped.
  if (isOwn(lastAnswered())) await session.ownTurns.untilFinished(lastAnswered().turnId);
  const turn = lastAnswered();
  conversation.clearFailure();
  session.ownTurns.take(turn.turnId, askAgain);
  return replies.expect(turn);
}

function nothingToRetry(): AgentError {
  return invalidRequest("nothing_to_retry", "The last turn didn't fail.");
}
