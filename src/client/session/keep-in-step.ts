// Keeps the open conversation, the server and the other tabs in step with this tab's turns.

import { randomId } from "../../base/random-id.js";
import { isHidden } from "../tab/page-lifecycle.js";
import { recheckTurn } from "../turn/recheck-turn.js";
import { requestError } from "../turn/to-messages.js";
import { stop } from "../turn/transitions.js";
import { isOver, isOwn, type TurnRecord } from "../turn/turn-record.js";
import type { OwnTurns } from "./own-turns.js";
import type { Session } from "./session.js";
import { continueFailed } from "./try-again.js";

/** After a change to a turn that the server has. */
export function afterNews(
  session: Session,
  before: TurnRecord | undefined,
  after: TurnRecord,
): void {
  const { services, conversation, otherTabs, visit } = session;
  if (before?.unsent?.replaces) dropReplaced(session, after);
  for (const [callId, { status }] of Object.entries(after.server?.undos ?? {})) {
    if (status !== "running") continue;
    services.parts.undo
      .load()
      .then(({ followUndo }) => followUndo(session, callId, visit), console.error);
  }
  const wasUnconfirmed = before?.role === "acting" && (before.unsent || before.retry !== undefined);
  if (!wasUnconfirmed || after.server === before.server) return;
  if (after.conversationId === conversation.id) services.memory.update({ isNew: false });
  otherTabs.tellChange(after.conversationId);
}

/** An edit shows at once. If the server refuses it, the turns that it was to replace are back. */
export function withoutReplaced(turns: TurnRecord[]): TurnRecord[] {
  const shown: TurnRecord[] = [];
  for (const turn of turns) {
    const replaces = turn.failure ? undefined : turn.unsent?.replaces;
    const index = replaces ? shown.findIndex(({ turnId }) => turnId === replaces) : -1;
    if (index >= 0) shown.length = index;
    shown.push(turn);
  }
  return shown;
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

/** A hidden tab stops following another's turn, and catches up when it shows again. */
export function afterVisibilityChange(session: Session): void {
  const { conversation } = session;
  if (!isHidden()) recheck(session, conversation.id);
  else if (!conversation.loading) conversation.pause();
}

/** Something may have happened elsewhere to a conversation, or with none named to any. */
export function recheck(
  { services, conversation, visit }: Session,
  conversationId: string | undefined,
): void {
  if (visit.aborted) return;
  const isMeant = (id: string | undefined): boolean =>
    conversationId === undefined || conversationId === id;
  for (const turn of services.turns.own) {
    if (turn.server && isMeant(turn.conversationId)) void recheckTurn(services, turn, visit);
  }
  if (isMeant(conversation.id) && !isHidden()) void conversation.refresh();
}

/** Before a new message. The server would end them anyway, but only this browser's journal knows what ran. */
export function stopWaitingElsewhere(shown: TurnRecord[], ownTurns: OwnTurns): void {
  for (const turn of shown) {
    if (!isOwn(turn) && turn.server?.status === "WAITING")
      ownTurns.take(turn.turnId, (other) => ({ ...stop(continueFailed(other)), silent: true }));
  }
}
