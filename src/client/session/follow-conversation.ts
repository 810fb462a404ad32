import { childController, pause } from "../../base/waiting.js";
import { fingerprint } from "../../protocol/message-actions.js";
import type { TurnEvent, WireTurn } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { isHidden } from "../tab/page-lifecycle.js";
import { fromServer, receive } from "../turn/receive.js";
import { isOver, isOwn, type TurnRecord } from "../turn/turn-record.js";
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
      await catchUp(services, id, conversation.turns, signal);
      signal.throwIfAborted();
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

/** Fetches the turns that this page lacks or has an old copy of, and drops those that an edit replaced. */
async function catchUp(
  services: Services,
  id: string,
  before: TurnRecord[],
  signal: AbortSignal,
): Promise<void> {
  const ended = endedTurns(before);
  const known = ended.length > 0 ? `&known=${fingerprint(ended)}` : "";
  const path = `/conversations/${encodeURIComponent(id)}?from=${ended.length}${known}`;
  const reply = await new Transport(services).json<{ from?: number; turns: WireTurn[] }>(path, {
    signal,
  });
  signal.throwIfAborted();

  const { from = ended.length, turns } = reply;
  const current = new Set([...ended.slice(0, from), ...turns].map((turn) => turn.id));
  // Only a turn that the server had before this request can be missing from the reply for that reason.
  const stored = new Set(before.filter((turn) => turn.server).map(({ turnId }) => turnId));
  services.turns.remove(
    (turn) => stored.has(turn.turnId) && !current.has(turn.turnId) && !isOwn(turn),
  );
  mergeTurns(services, turns);
}

/** The turns from the start that are here and have ended. */
function endedTurns(turns: TurnRecord[]): WireTurn[] {
  const firstOpen = turns.findIndex(
    (turn, index) => turn.server?.position !== index || !isOver(turn),
  );
  return turns
    .slice(0, firstOpen < 0 ? undefined : firstOpen)
    .flatMap(({ server }) => server ?? []);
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
