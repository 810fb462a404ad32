import type { AgentError } from "../../protocol/errors.js";
import type { Conversation, WireTurn } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";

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

export function fetchTurns(services: Services, conversationId: string): Promise<WireTurn[]> {
  return new Transport(services).turns(conversationId);
}

export async function deleteConversation(services: Services, id: string): Promise<void> {
  const path = `/conversations/${encodeURIComponent(id)}`;
  await new Transport(services).json(path, { method: "DELETE" });
  // The conversation is gone whether or not this loads. What stays then expires.
  const store = await services.parts.undoStore.load().catch(() => undefined);
  await store?.discardUndoInputs(services, ({ conversationId }) => conversationId === id);
}
