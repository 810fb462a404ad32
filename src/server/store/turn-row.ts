import { shorten } from "../../base/text.js";
import type { ConsoleUser } from "../../protocol/console.js";
import { messageLabel, type Turn } from "../turn/turn.js";
import { undoNotesOf } from "../turn/undo-notes.js";
import type { Tables } from "./tables.js";

/** The value of `replaced_by` for a turn that is still part of its conversation. */
export const NOT_REPLACED = "";

/** The columns that are made from the turn. The rest belong to the database's clock and to leases. */
export type TurnRow = Omit<Tables["pagehand_turns"], "due_at" | "draft" | "replaced_by">;

/** The whole turn is in `body`. The other columns repeat what is queried, and are written along with it. */
export function toRow(turn: Turn): TurnRow {
  return { ...toColumns(turn), body: JSON.stringify(turn) };
}

export function toColumns(turn: Turn): Omit<TurnRow, "body"> {
  const undoNotes = undoNotesOf(turn);
  return {
    id: turn.id,
    conversation_id: turn.conversationId,
    position: turn.position,
    revision: turn.revision,
    status: turn.status,
    error_code: turn.error?.code ?? null,
    tenant: turn.tenant ?? null,
    created_at: turn.createdAt,
    first_text_at: turn.firstTextAt ?? null,
    ended_at: turn.endedAt ?? null,
    input_tokens: toCount(turn.usage.inputTokens),
    cached_input_tokens: toCount(turn.usage.cachedInputTokens),
    output_tokens: toCount(turn.usage.outputTokens),
    thumbs_up: countRatings(turn, "up"),
    thumbs_down: countRatings(turn, "down"),
    lease: turn.status === "RUNNING" ? turn.lease : null,
    undo_notes: undoNotes.length > 0 ? JSON.stringify(undoNotes) : null,
  };
}

function countRatings(turn: Turn, rating: "up" | "down"): number {
  const answers = [turn, ...(turn.ratedAnswers ?? [])];
  return answers.filter(({ feedback }) => feedback?.rating === rating).length;
}

/** The title that a conversation gets from its first turn, as it is stored. */
export function firstTitle(turn: Turn): string {
  return JSON.stringify(shorten(messageLabel(turn).replace(/\s+/g, " "), 80));
}

/** What a conversation's `user_id` becomes with this turn. Null leaves it as it is. */
export function userIdOf({ user }: Turn, hasConsole: boolean): string | null {
  return hasConsole && user ? JSON.stringify(user.id) : null;
}

export function toUser(conversation: { owner: string; user_id: string | null }): ConsoleUser {
  const { owner, user_id } = conversation;
  return { hash: owner, id: user_id === null ? undefined : JSON.parse(user_id) };
}

/** A provider's usage may be anything, and PostgreSQL would refuse the whole turn over a fraction. */
export function toCount(value: unknown): number {
  const count = typeof value === "number" ? Math.round(value) : 0;
  return Number.isSafeInteger(count) && count > 0 ? count : 0;
}
