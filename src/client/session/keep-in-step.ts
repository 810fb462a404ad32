// Keeps the open conversation, the server and the other tabs in step with this tab's turns.
import { randomId } from "../../base/random-id.js";
import { recheckTurn } from "../turn/recheck-turn.js";
import { requestError } from "../turn/to-messages.js";
import { stop } from "../turn/transitions.js";
import { isOver, isOwn, type TurnRecord } from "../turn/turn-record.js";
import type { OwnTurns } from "./own-turns.js";
import { continueFailed } from "./retry.js";
import type { Session } from "./session.js";

/** After a change to a turn that the server has. */
export function afterNews(
  session: Session,
  before: TurnRecord | undefined,
  after: TurnRecord,
): void {
  const { services, conversation, otherTabs } = session;
  if (before?.unsent?.replaces) dropReplaced(session, after);
  for (const [callId, { status }] of Object.entries(after.server?.undos ?? {})) {
    if (status !== "running") continue;
    const site = session.undoSite(callId);
    services.parts.undo.load().then(({ followUndo }) => followUndo(site), console.error);
  }
  const wasAsking = before?.role === "acting" && (before.unsent || before.retry !== undefined);
  if (!wasAsking || after.server === before.server) return;
  if (after.conversationId === conversation.id) services.memory.update({ isNew: false });
  otherTabs.tellChange(after.conversationId);
}

/** The server has taken an edit, so the turns from its place on are gone. */
function dropReplaced(
  { services, conversation }: Session,
  { turnId, conversationId, server }: TurnRecord,
): void {
  const place = server?.position ?? 0;
  services.turns.remove(
    (turn) =>
      turn.conversationId === conversationId &&
      turn.turnId !== turnId &&
      !isOwn(turn) &&
      (turn.server?.position ?? place) >= place,
  );
  // A response from before the edit would bring them back.
  if (conversationId === conversation.id) void conversation.refresh();
}

/** How a turn of the open conversation has ended may show that the page's copy of that is out of date. */
export function getBackInStep(session: Session, turn: TurnRecord): void {
  const { conversation } = session;
  const error = requestError(turn);
  const { position = 0, follows, status } = turn.server ?? {};
  const index = conversation.turns.indexOf(turn);
  const isOutOfStep =
    index !== position ||
    (follows !== undefined && follows !== conversation.turns[index - 1]?.turnId);
  // What ended it elsewhere may have been an edit.
  const wasStoppedElsewhere = status === "CANCELED" && !turn.stop;
  const hasUnfinished = conversation.turnElsewhere !== undefined;
  if (error?.code === "conversation_not_found") leaveDeleted(session, turn);
  else if (error?.type === "conflict_error") void conversation.refresh();
  else if (isOver(turn) && (isOutOfStep || wasStoppedElsewhere || hasUnfinished))
    void conversation.refresh();
}

/** The conversation was deleted. A message that it never got can still start a new one. */
function leaveDeleted({ services, conversation }: Session, turn: TurnRecord): void {
  if (!turn.unsent) return void conversation.select(undefined);
  const conversationId = randomId();
  services.turns.change(turn.turnId, (latest) => ({
    ...latest,
    conversationId,
    unsent: { opens: true },
  }));
  conversation.select(conversationId, { isNew: true });
}

/** Asks how this tab's turns stand in a conversation, or in all, since another tab may have ended them. */
export function recheckOwnTurns(
  { services, visit }: Session,
  conversationId: string | undefined,
): void {
  for (const turn of services.turns.own) {
    const isMeant = conversationId === undefined || conversationId === turn.conversationId;
    if (isMeant && turn.server) void recheckTurn(services, turn, visit);
  }
}

/** Before a new message. The server would end them anyway, but only this browser's journal knows what ran. */
export function stopWaitingElsewhere(shown: TurnRecord[], ownTurns: OwnTurns): void {
  for (const turn of shown) {
    if (!isOwn(turn) && turn.server?.status === "WAITING")
      ownTurns.take(turn.turnId, (other) => ({ ...stop(continueFailed(other)), silent: true }));
  }
}
