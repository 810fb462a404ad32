import type { AgentError } from "../../protocol/errors.js";
import { fingerprint } from "../../protocol/message-actions.js";
import type { WireTurn } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { isHidden } from "../tab/page-lifecycle.js";
import { fromServer, receive } from "../turn/receive.js";
import { isOver, isOwn, type TurnRecord } from "../turn/turn-record.js";
import type { OpenConversation } from "./open-conversation.js";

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
  conversation: OpenConversation,
  { isLoaded, signal }: { isLoaded: boolean; signal: AbortSignal },
): Promise<void> {
  const { memory, connectivity, parts } = services;
  const { isNew } = memory.tab;
  let mustLoad = !isLoaded;

  async function follow(): Promise<void> {
    for (;;) {
      if (mustLoad) {
        await catchUp(services, id, conversation.turns, signal);
        signal.throwIfAborted();
        markLoaded(services, conversation);
      }
      mustLoad = true;
      const turn = conversation.turnElsewhere;
      // A browser allows an origin few connections, so a hidden tab holds none.
      if (!turn || isHidden()) return;
      const { followTurn } = await parts.otherTabs.loadFor(services);
      await followTurn(services, turn, conversation, signal);
    }
  }

  await connectivity.persist(follow, { signal }).catch((error: AgentError) => {
    // A new conversation's first message may still be on its way, from the tab that this one copies.
    if (signal.aborted || isNew) return;
    conversation.loading = false;
    if (error.code === "conversation_not_found") conversation.select(undefined);
    else conversation.error = error;
    services.changed();
  });
}

export function markLoaded({ memory, changed }: Services, conversation: OpenConversation): void {
  if (memory.tab.isNew) memory.update({ isNew: false });
  conversation.loading = false;
  // The turn that failed here may have been continued in another tab.
  if (conversation.turnElsewhere) conversation.error = undefined;
  changed();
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
