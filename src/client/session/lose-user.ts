import type { AgentError } from "../../protocol/errors.js";
import { park } from "../tab/parked-turns.js";
import type { TurnRecord } from "../turn/turn-record.js";
import type { Session } from "./session.js";

/** `error` is how the server showed that someone else is signed in now, or nobody is. */
export function loseUser(session: Session, error: AgentError): void {
  const { services, conversation, chat, replies, otherTabs } = session;
  const { owner } = services.memory.tab;
  // Nobody has taken their place, so they may well be back.
  const mayReturn = error.statusCode === 401 && owner !== undefined;
  const left = session.forgetUser((turns) => (mayReturn ? park(session.parked, owner, turns) : []));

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
