// The user's stored conversations: opening, reading, listing, renaming and deleting them.
import type { AgentError } from "../../protocol/errors.js";
import type { Conversation } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import type { Message } from "../snapshot.js";
import { fromServer } from "../turn/receive.js";
import { toMessages } from "../turn/to-messages.js";
import { markLoaded, mergeTurns } from "./follow-conversation.js";
import type { Session } from "./session.js";

export async function openConversation(
  { services, conversation, visit }: Session,
  id: string,
): Promise<void> {
  const turns = await new Transport(services).turns(id);
  if (visit.aborted || conversation.requestedId !== id) return;
  conversation.select(id);
  mergeTurns(services, turns);
  markLoaded(services, conversation);
  void conversation.refresh({ isLoaded: true });
}

export async function getMessages(services: Services, id: string): Promise<Message[]> {
  const turns = await new Transport(services).turns(id);
  return turns.flatMap((turn) => toMessages(fromServer(turn), services.parts));
}

export async function listConversations(
  services: Services,
  { limit = 100, offset = 0 }: { limit?: number; offset?: number },
): Promise<Conversation[]> {
  const list = (): Promise<{ conversations: Conversation[] }> =>
    new Transport(services).json(`/conversations?limit=${limit}&offset=${offset}`);
  // The refusal has made the page forget its last user, so the second request is the new one's.
  const listAgain = (error: AgentError): ReturnType<typeof list> =>
    error.code === "user_changed" ? list() : Promise.reject(error);
  return (await list().catch(listAgain)).conversations;
}

export async function renameConversation(
  services: Services,
  id: string,
  title: string,
): Promise<Conversation> {
  const path = `/conversations/${encodeURIComponent(id)}/title`;
  const request = { method: "POST", body: { title }, outlivesPage: true } as const;
  return (await new Transport(services).json<{ conversation: Conversation }>(path, request))
    .conversation;
}

export async function deleteConversation(
  { services, conversation, chat, otherTabs }: Session,
  id: string,
): Promise<void> {
  const own = services.turns.own.filter((turn) => turn.conversationId === id);
  await Promise.all(own.map((turn) => chat.stopTurn(turn)));
  const path = `/conversations/${encodeURIComponent(id)}`;
  await new Transport(services).json(path, { method: "DELETE" });
  // The conversation is gone whether or not this loads. What stays then expires.
  const store = await services.parts.undoStore.load().catch(() => undefined);
  await store?.discardUndoInputs(services, ({ conversationId }) => conversationId === id);
  if (id === conversation.id) conversation.select(undefined);
  otherTabs.tellChange(id);
}
