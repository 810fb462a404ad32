import type { TurnEvent } from "../../protocol/wire.js";
import { readEvents } from "../http/read-events.js";
import type { Transport } from "../http/transport.js";
import { isOver, settledSteps, type TurnRecord } from "./turn-record.js";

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
    body: { conversationId, turnId, from: settledSteps(current()) },
    signal,
    onEvent,
    isWhole: () => isOver(current()),
  });
}
