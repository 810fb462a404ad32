// What a page does when the server says who its user is, or that they are gone.
import type { AgentError } from "../../protocol/errors.js";
import { Transport } from "../http/transport.js";
import { ParkedTurns } from "../tab/parked-turns.js";
import type { TurnRecord } from "../turn/turn-record.js";
import type { Session } from "./session.js";

/** If the user left results behind, their turns go on. */
export function recognizeUser(session: Session, owner: string): void {
  const { services, conversation, ownTurns, ready } = session;
  services.memory.update({ owner });
  const parked = new ParkedTurns(session.parked).take(owner);
  if (!parked[0]) return;
  ownTurns.inherit(parked, ready.promise);
  if (conversation.id !== undefined) return;
  conversation.select(parked[0].conversationId);
  void conversation.refresh();
}

/** Keeps asking who the user is, for as long as anything is parked. */
export function awaitUser({ services, parked }: Session, signal: AbortSignal): Promise<void> {
  const ask = (): Promise<unknown> => new Transport(services).json("/conversations?limit=1");
  return new ParkedTurns(parked).awaitUser(ask, signal);
}

/** `error` is how the server showed that someone else is signed in now, or nobody is. */
export function loseUser(session: Session, error: AgentError): void {
  const { services, conversation, chat, replies, otherTabs } = session;
  const { owner } = services.memory.tab;
  // Nobody has taken their place, so they may well be back.
  const mayReturn = error.statusCode === 401 && owner !== undefined;
  const left = session.forgetUser((turns) =>
    mayReturn ? new ParkedTurns(session.parked).park(owner, turns) : [],
  );

  for (const { turn, reply } of replies.takeAll(left)) {
    if (error.code === "user_changed" && isNewUsers(session, turn)) {
      const conversationId = chat.justWritten?.conversationId;
      queueMicrotask(() => chat.send(turn.text, conversationId).then(reply.resolve, reply.reject));
    } else {
      services.events.emit("message:error", { error });
      reply.reject(error);
    }
  }
  if (error.statusCode === 401) conversation.error = error;
  // Each other tab asks about its own conversation, which may already be the next user's.
  otherTabs.tellChange(undefined);
  services.events.emit("user:change", undefined);
}

/** A message that was refused at its first try was written by whoever is signed in now. */
function isNewUsers({ chat }: Session, { turnId, unsent, hasWaited, files }: TurnRecord): boolean {
  // Its files were forgotten with the last user, and it mustn't go without them.
  if (files?.length) return false;
  return chat.justWritten?.turnId === turnId && unsent !== undefined && !hasWaited;
}
