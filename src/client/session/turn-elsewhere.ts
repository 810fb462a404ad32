// A turn that another tab acts on: watching it, and taking it over if that tab is closed.
import { childController, pause } from "../../base/waiting.js";
import { invalidRequest } from "../../protocol/errors.js";
import type { TurnEvent } from "../../protocol/wire.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import type { Message } from "../snapshot.js";
import { isUnattended } from "../tab/inherit-turn.js";
import { receive } from "../turn/receive.js";
import type { TurnIdentity, TurnRecord } from "../turn/turn-record.js";
import { watchToEnd, watchTurn } from "../turn/watch-turn.js";
import type { OpenConversation } from "./open-conversation.js";
import type { Session } from "./session.js";

/** A tab between two pages holds no turn either, so it counts as closed only after several looks. */
const LOOK_MS = 1_000;
const LOOKS_UNTIL_CLOSED = 4;

/** Shows the turn live until it ends. Rejects if the stream is cut. */
export async function followTurn(
  services: Services,
  turn: TurnRecord,
  conversation: OpenConversation,
  signal: AbortSignal,
): Promise<void> {
  const watching = childController(signal);
  const current = (): TurnRecord => services.turns.get(turn.turnId) ?? turn;
  const onEvent = (event: TurnEvent): void =>
    services.turns.change(turn.turnId, (known) => receive(known, event));
  void lookAfterItsTab(services, turn.turnId, conversation, watching.signal);
  await watchTurn(new Transport(services), current, onEvent, signal).finally(() => {
    watching.abort();
    watching.release();
  });
}

async function lookAfterItsTab(
  { handover, changed }: Services,
  turnId: string,
  conversation: OpenConversation,
  signal: AbortSignal,
): Promise<void> {
  let unattendedLooks = conversation.abandonedTurnId === turnId ? LOOKS_UNTIL_CLOSED : 0;
  while (!signal.aborted) {
    unattendedLooks = (await isUnattended(handover, turnId)) ? unattendedLooks + 1 : 0;
    const abandoned = unattendedLooks >= LOOKS_UNTIL_CLOSED ? turnId : undefined;
    if (abandoned !== conversation.abandonedTurnId) {
      conversation.abandonedTurnId = abandoned;
      changed();
    }
    await pause(LOOK_MS, signal);
  }
}

export function continueHere({ conversation, ownTurns, replies }: Session): Promise<Message> {
  const turn = conversation.turnElsewhere;
  if (!turn || turn.turnId !== conversation.abandonedTurnId)
    throw invalidRequest(
      "nothing_to_continue",
      "No closed tab has left a turn in this conversation.",
    );
  conversation.pause();
  conversation.abandonedTurnId = undefined;
  ownTurns.take(turn.turnId);
  return replies.expect(turn);
}

/** A turn from the outbox has turned out to be another tab's. */
export function watchConceded(session: Session, turn: TurnRecord): void {
  // Another tab's turn shows only once the server has it.
  if (!turn.server) session.services.turns.remove((other) => other === turn);
  void session.conversation.refresh();
  void awaitEnding(session, turn);
}

/** Settles the promise of a turn that another page has taken, when that turn ends. */
export async function awaitEnding(
  { services, replies, visit }: Session,
  { turnId }: TurnIdentity,
): Promise<void> {
  const awaited = replies.awaited.find((turn) => turn.turnId === turnId);
  if (!awaited || services.turns.isOwn(turnId)) return;
  const ended = await watchToEnd(services, awaited, visit);
  if (!visit.aborted) replies.deliver(ended);
}
