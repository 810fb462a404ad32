// Editing, regenerating and retrying. Each is in the outbox at once, as a new message is.

import { randomId } from "../../base/random-id.js";
import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import type { Message } from "../snapshot.js";
import {
  contentOf,
  filesOf,
  isOwn,
  isUnderWay,
  newRecord,
  statusOf,
  type TurnRecord,
} from "../turn/turn-record.js";
import type { Session } from "./session.js";

/** Sends `text` in place of a user's message. Its turn and all later ones go. */
export function editMessage(session: Session, messageId: string, text: string): Promise<Message> {
  const { services, conversation, chat, replies } = session;
  const index = conversation.turns.findIndex(({ turnId }) => `${turnId}-user` === messageId);
  const replaced = conversation.turns.slice(index);
  const edited = conversation.turns[index];
  if (!edited)
    throw invalidRequest(
      "message_not_found",
      "The open conversation has no user's message with this id.",
    );
  const files = filesOf(edited);
  if (typeof text !== "string" || !(text.trim() || files.length > 0))
    throw invalidRequest("empty_message", "The message is empty.");
  // The server would stop them too, but only this browser knows which of their calls ran.
  for (const turn of replaced.filter(isUnderWay)) void chat.stopTurn(turn);
  conversation.clearFailure();

  // A message that the server refused has replaced nothing, and needs no replacing.
  const wasRefused = edited.unsent && !isOwn(edited);
  const unsent = wasRefused ? edited.unsent : { replaces: edited.turnId };
  const turn = { turnId: randomId(), conversationId: edited.conversationId, text };
  const uploaded = edited.unsent ? edited.uploaded : files.map(({ id }) => id);
  services.turns.add(newRecord({ ...turn, unsent, files, uploaded }, new Date().toISOString()));
  session.ownTurns.take(turn.turnId);
  return replies.expect(turn);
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

/** Takes a failed turn up again from where it is. Nothing that it has done is done again. */
export function continueFailed(turn: TurnRecord): TurnRecord {
  const retry = turn.server?.status === "ERROR" ? turn.server.revision : undefined;
  return { ...turn, retry, failure: undefined, stop: undefined, silent: undefined };
}

function nothingToRetry(): AgentError {
  return invalidRequest("nothing_to_retry", "The last turn didn't fail.");
}

/** Asks for the answer to be written again. */
function askAgain(turn: TurnRecord): TurnRecord {
  // The app has the old text even if it came with the history, and must be told to drop it.
  const announced = { ...turn.announced, text: contentOf(turn) };
  return { ...continueFailed(turn), retry: turn.server?.revision, regenerate: true, announced };
}
