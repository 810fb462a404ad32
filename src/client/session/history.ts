// Conversations other than the open one.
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
  { services, conversation }: Session,
  id: string,
): Promise<void> {
  const turns = await new Transport(services).turns(id);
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
