import { childController, pause } from "../../base/waiting.js";
import type { TurnEvent, WireTurn } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { isHidden } from "../tab/page-lifecycle.js";
import { fromServer, receive } from "../turn/receive.js";
import { isOver, type TurnRecord } from "../turn/turn-record.js";
import { watchTurn } from "../turn/watch-turn.js";

/** A tab between two pages holds no turn either, so it counts as closed only after several looks. */
const LOOK_MS = 1_000;
const LOOKS_UNTIL_CLOSED = 4;

/** The open conversation, as far as following it needs. */
export interface Followed {
  readonly turns: TurnRecord[];
  readonly turnElsewhere: TurnRecord | undefined;
  abandonedTurnId: string | undefined;
  markLoaded(): void;
}

export function mergeTurns({ turns }: Services, wireTurns: WireTurn[]): void {
  for (const turn of wireTurns) {
    if (!turns.get(turn.id)) turns.add(fromServer(turn));
    else turns.change(turn.id, (known) => receive(known, { type: "turn", turn }));
  }
}

/** Fetches what is new, and then follows another tab's turn for as long as it runs. */
export async function followConversation(
  services: Services,
  id: string,
  conversation: Followed,
  { isLoaded, signal }: { isLoaded: boolean; signal: AbortSignal },
): Promise<void> {
  const transport = new Transport(services);
  for (let mustLoad = !isLoaded; ; mustLoad = true) {
    if (mustLoad) {
      const turns = await transport.turns(id, countFinalTurns(conversation.turns), signal);
      signal.throwIfAborted();
      mergeTurns(services, turns);
      conversation.markLoaded();
    }
    const turn = conversation.turnElsewhere;
    // A browser allows an origin few connections, so a hidden tab holds none.
    if (!turn || isHidden()) return;

    const watching = childController(signal);
    const current = (): TurnRecord => services.turns.get(turn.turnId) ?? turn;
    const onEvent = (event: TurnEvent): void =>
      services.turns.change(turn.turnId, (known) => receive(known, event));
    void lookAfterItsTab(services, turn.turnId, conversation, watching.signal);
    await watchTurn(transport, current, onEvent, signal).finally(() => {
      watching.abort();
      watching.release();
    });
  }
}

/** How many turns from the start are here and can't change. */
function countFinalTurns(turns: TurnRecord[]): number {
  const firstOpen = turns.findIndex((turn, index) => {
    if (turn.server?.position !== index || !isOver(turn)) return true;
    // A failed turn may be continued in another tab, for as long as it is the last.
    return turn.server.status === "ERROR" && !turns[index + 1]?.server;
  });
  return firstOpen < 0 ? turns.length : firstOpen;
}

async function lookAfterItsTab(
  { handover, changed }: Services,
  turnId: string,
  conversation: Followed,
  signal: AbortSignal,
): Promise<void> {
  let unattendedLooks = conversation.abandonedTurnId === turnId ? LOOKS_UNTIL_CLOSED : 0;
  while (!signal.aborted) {
    unattendedLooks = (await handover.isUnattended(turnId)) ? unattendedLooks + 1 : 0;
    const abandoned = unattendedLooks >= LOOKS_UNTIL_CLOSED ? turnId : undefined;
    if (abandoned !== conversation.abandonedTurnId) {
      conversation.abandonedTurnId = abandoned;
      changed();
    }
    await pause(LOOK_MS, signal);
  }
}
