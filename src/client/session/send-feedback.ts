import { invalidRequest } from "../../protocol/errors.js";
import type { Feedback } from "../../protocol/message-actions.js";
import type { WireTurn } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { receive } from "../turn/receive.js";
import type { Session } from "./session.js";

/** The latest feedback request of each client. Each waits for the one before, so the last word wins. */
const lastSent = new WeakMap<Services, Promise<unknown>>();

export async function sendFeedback(
  { services, otherTabs }: Session,
  messageId: string,
  feedback: Feedback | null,
): Promise<void> {
  if (typeof messageId !== "string" || messageId.endsWith("-user"))
    throw invalidRequest("not_an_answer", "Feedback needs the id of an assistant's message.");
  const path = `/turns/${encodeURIComponent(messageId)}/feedback`;
  const send = (): Promise<{ turn: WireTurn }> =>
    new Transport(services).json(path, { method: "POST", body: { feedback }, outlivesPage: true });
  const sending = lastSent.get(services)?.then(send, send) ?? send();
  lastSent.set(services, sending);

  const { turn } = await sending;
  services.turns.change(turn.id, (known) => receive(known, { type: "turn", turn }));
  otherTabs.tellChange(turn.conversationId);
}
