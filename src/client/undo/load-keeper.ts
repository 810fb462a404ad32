import type { ActingTurn } from "../turn/acting-turn.js";
import type { UndoKeeper } from "./undo-store.js";

/**
 * Fetches what keeps a call's undo inputs. That is done before the handler starts, since the page may
 * go as soon as it returns. Undefined if the download fails, which mustn't cost the call its run.
 */
export async function loadKeeper(
  { services, record }: ActingTurn,
  callId: string,
): Promise<UndoKeeper | undefined> {
  const store = await services.parts.undoStore.load().catch(() => undefined);
  return store && new store.UndoKeeper(services, { callId, conversationId: record.conversationId });
}
