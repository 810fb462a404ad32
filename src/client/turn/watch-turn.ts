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
