import type { Snapshot } from "../snapshot.js";
import { toMessages } from "../turn/to-messages.js";
import { isOwn, isUnderWay, type TurnRecord } from "../turn/turn-record.js";
import type { Session } from "./session.js";

/** What a UI shows. Lists that are as they were in `last` keep their identity. */
export function takeSnapshot({ services, conversation }: Session, last: Snapshot): Snapshot {
  const waiting = [...services.approvals.waiting, ...services.questions.waiting];
  const turns =
    services.parts.runtime.loaded?.withoutReplaced(conversation.turns) ?? conversation.turns;
  const isShown = (turnId: string | undefined): boolean =>
    turnId === undefined || turns.some((turn) => turn.turnId === turnId);
  const shown = <Asked>(entries: readonly { turnId?: string; asked: Asked }[]): Asked[] =>
    entries.filter(({ turnId }) => isShown(turnId)).map(({ asked }) => asked);
  const approvals = shown(services.approvals.waiting);
  const questions = shown(services.questions.waiting);
  let status = activity(turns, conversation.loading);
  if (questions.length > 0) status = "awaiting-answer";
  if (approvals.length > 0) status = "awaiting-approval";

  const inBackground = services.turns.own.filter(
    (turn) => turn.conversationId !== conversation.id && isUnderWay(turn) && !turn.queued,
  );
  const background = inBackground.map(({ conversationId, turnId }) => {
    const isWaiting = waiting.some((entry) => entry.turnId === turnId);
    return { conversationId, status: isWaiting ? "awaiting-approval" : "working" } as const;
  });

  const elsewhere = conversation.turnElsewhere;
  const isClosed = elsewhere?.turnId === conversation.abandonedTurnId;
  return {
    conversationId: conversation.id,
    messages: reuse(
      last.messages,
      turns.flatMap((turn) => toMessages(turn, services.parts)),
    ),
    status,
    offline: services.connectivity.offline,
    notice: turns.find((turn) => isOwn(turn) && isUnderWay(turn))?.notice,
    elsewhere: elsewhere && (isClosed ? "closed" : "working"),
    background:
      JSON.stringify(background) === JSON.stringify(last.background) ? last.background : background,
    approvals: reuse(last.approvals, approvals),
    questions: reuse(last.questions, questions),
    attachments: reuse(last.attachments, [...services.files.draft]),
    error: conversation.error,
  };
}

function activity(turns: TurnRecord[], isLoading: boolean): Snapshot["status"] {
  if (turns.some(isUnderWay)) return "working";
  return isLoading ? "loading" : "idle";
}

function reuse<Item>(last: readonly Item[], next: Item[]): readonly Item[] {
  const isSame = last.length === next.length && next.every((item, index) => item === last[index]);
  return isSame ? last : next;
}
