import { randomId } from "../../base/random-id.js";
import { invalidRequest } from "../../protocol/errors.js";
import type { Message } from "../snapshot.js";
import { filesOf, isOwn, isUnderWay, newRecord } from "../turn/turn-record.js";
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
