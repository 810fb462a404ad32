import type { AgentError } from "../../protocol/errors.js";
import type { TurnEvent } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { toFailure } from "./failure.js";
import { receive } from "./receive.js";
import { giveUp } from "./transitions.js";
import type { TurnRecord } from "./turn-record.js";

/** Asks the server how one of this tab's turns stands, since another tab may have ended it. */
export async function recheckTurn(
  services: Services,
  record: TurnRecord,
  signal: AbortSignal,
): Promise<void> {
  const { turnId, conversationId, server } = record;
  const { turns, connectivity } = services;
  const onEvent = (event: TurnEvent): void => turns.change(turnId, (own) => receive(own, event));
  try {
    const [turn] = await connectivity.persist(
      () => new Transport(services).turns(conversationId, server?.position, signal),
      { signal },
    );
    if (turn?.id === turnId) return onEvent({ type: "turn", turn });
    // An edit has replaced it. It has left the conversation, but its ending can still be read.
    const current = (): TurnRecord => turns.get(turnId) ?? record;
    const { watchTurn } = await services.parts.otherTabs.load();
    await watchTurn(new Transport(services), current, onEvent, signal);
  } catch (error) {
    const wasDeleted = (error as AgentError).statusCode === 404;
    if (wasDeleted) turns.change(turnId, (own) => giveUp(own, toFailure(error)));
  }
}
