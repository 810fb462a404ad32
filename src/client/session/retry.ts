import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import type { Message } from "../snapshot.js";
import { isOwn, statusOf, type TurnRecord } from "../turn/turn-record.js";
import type { Session } from "./session.js";

export async function retry(session: Session): Promise<Message> {
  const { services, conversation, replies } = session;
  const { turns } = services;
  const failed = conversation.turns.at(-1);
  if (failed?.regenerationFailure && failed.server)
    return services.parts.history.use(services, ({ regenerate }) => regenerate(session));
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

/** Takes a failed turn up again from where it is. Nothing that it has done is done again. */
export function continueFailed(turn: TurnRecord): TurnRecord {
  const retry = turn.server?.status === "ERROR" ? turn.server.revision : undefined;
  return { ...turn, retry, failure: undefined, stop: undefined, silent: undefined };
}

function nothingToRetry(): AgentError {
  return invalidRequest("nothing_to_retry", "The last turn didn't fail.");
}
