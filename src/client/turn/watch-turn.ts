import type { AgentError } from "../../protocol/errors.js";
import type { TurnEvent } from "../../protocol/wire.js";
import { readEvents } from "../http/read-events.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { toFailure } from "./failure.js";
import { receive } from "./receive.js";
import { giveUp } from "./transitions.js";
import { isOver, newRecord, type TurnIdentity, type TurnRecord } from "./turn-record.js";
import { settledSteps } from "./turn-request.js";

/** Reads a turn's events until it ends, without acting on it. Rejects if the stream is cut. */
export function watchTurn(
  transport: Transport,
  current: () => TurnRecord,
  onEvent: (event: TurnEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const { conversationId, turnId } = current();
  return readEvents(transport, {
    path: "/watch",
    body: { conversationId, turnId, from: settledSteps(current()), previews: true },
    signal,
    onEvent,
    isWhole: () => isOver(current()),
  });
}

/** Resolves with how a turn that another page acts on has ended, or with why that can't be known. */
export async function watchToEnd(
  services: Services,
  identity: TurnIdentity,
  signal: AbortSignal,
): Promise<TurnRecord> {
  let turn = newRecord(identity, new Date().toISOString());
  const onEvent = (event: TurnEvent): void => {
    turn = receive(turn, event);
  };
  const watch = (): Promise<void> =>
    watchTurn(new Transport(services), () => turn, onEvent, signal);
  return services.connectivity.persist(watch, { signal }).then(
    () => turn,
    (error) => giveUp(turn, toFailure(error)),
  );
}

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
    await watchTurn(new Transport(services), current, onEvent, signal);
  } catch (error) {
    const wasDeleted = (error as AgentError).statusCode === 404;
    if (wasDeleted) turns.change(turnId, (own) => giveUp(own, toFailure(error)));
  }
}
