// What goes between a page and the server for feedback, edits and regenerated answers.

import type { JsonObject } from "../base/json.js";
import type { Effect } from "./effect.js";
import type { ErrorBody } from "./errors.js";
import type { UndoView } from "./undo.js";

/** The longest comment on an answer, and the longest title of a conversation. */
export const COMMENT_CHARACTERS = 5_000;
export const TITLE_CHARACTERS = 200;

/** What a user thinks of an answer. */
export interface Feedback {
  rating: "up" | "down";
  comment?: string;
}

/** Calls of one function that were made in turns which an edit replaced, and whose effects remain. */
export interface StandingAction {
  functionName: string;
  effect: Exclude<Effect, "not-done">;
  count: number;
}

/** A call that could still be undone when an edit replaced its turn. */
export interface UndoableCall {
  invocationId: string;
  functionName: string;
  /** Without those that are long. A script has none. */
  arguments: JsonObject;
  undo: UndoView;
}

/** The latest time that a turn's answer was written again. */
export interface WireRegeneration {
  /** The turn's revision when it began. A request that names an earlier one has been dealt with. */
  revision: number;
  /** Why it failed. The turn then has the answer that it had before. */
  error?: ErrorBody;
}

/**
 * Stands for a conversation's first turns, so that the server can tell whether a page's copy of them
 * is current. Any change raises a revision, and an edit also replaces the last of them.
 */
export function fingerprint(turns: readonly { id: string; revision: number }[]): string {
  const revisions = turns.reduce((sum, { revision }) => sum + revision, 0);
  return `${turns.at(-1)?.id}.${revisions}`;
}
