// What the page and the server tell each other about taking a call back. A script's call stands for
// all the calls that it made, so everything here counts calls, and a plain call is a count of one.
import type { Outcome } from "./outcome.js";

/** This many calls that failed or were interrupted are named. The rest are only counted. */
export const MOST_UNDO_PROBLEMS = 10;

/** Enough of a call's arguments, or of an error, to say what it was about. */
export const UNDO_DETAIL_CHARACTERS = 200;

export interface NamedCall {
  functionName: string;
  /** The start of their JSON. */
  arguments: string;
}

/** How one run of a function's `undo` ended. `unknown` means that it may have taken effect. */
export type UndoEnding = { status: "undone" } | { status: "failed" | "unknown"; error: string };

export interface UndoProblem extends NamedCall {
  status: "failed" | "unknown";
  error: string;
}

/** How far an undo has got. It works from the last call to the first, and reaches each once. */
export interface UndoTally {
  /** The calls that succeeded and whose function has `undo`. */
  total: number;
  undone: number;
  failed: number;
  unknown: number;
  /** Passed over, since what `undo` needs was no longer kept. */
  missing: number;
  problems: UndoProblem[];
  /** The call whose `undo` has begun, and is in none of the counts yet. */
  current?: NamedCall;
}

export type UndoStatus =
  "available" | "running" | "undone" | "partly-undone" | "failed" | "unknown";

/** The state of a call's undo, as a UI shows it. */
export interface UndoView extends Omit<UndoTally, "current"> {
  status: UndoStatus;
  /** The calls that it hasn't reached. While there are any, `undo()` goes on with them. */
  remaining: number;
  /** A script's changes that stay whatever happens, counted by function. */
  withoutUndo: Record<string, number>;
  /** A script's calls that only possibly happened, and so can't be undone, counted by function. */
  possiblyDone: Record<string, number>;
  /** Its page fell silent, so some of the `remaining` calls may have been undone too. */
  interrupted?: boolean;
}

export interface UndoOptions {
  /** Stops a script's undo before its next call. One that has begun is left to finish. */
  signal?: AbortSignal;
}

/** What `client.undo()` resolves with. */
export interface UndoOutcome extends Pick<Outcome, "status" | "code" | "error"> {
  undo?: UndoView;
  /** With the code `unknown_function`: the function that isn't here. */
  functionName?: string;
}

/** What a page says of the undo that it runs. Its first report is its claim. */
export interface UndoReport {
  /** One more than the number of the last run that the page knows of. */
  run: number;
  /** Tells two pages apart that claim the same run. */
  token: string;
  /** The server keeps the report with the highest number. */
  sequence: number;
  isRunning: boolean;
  tally: UndoTally;
}

/** With neither `report` nor `runOnServer`, it only asks how things stand. */
export interface UndoRequest {
  callId: string;
  report?: UndoReport;
  runOnServer?: boolean;
}

export function emptyTally(total: number): UndoTally {
  return { total, undone: 0, failed: 0, unknown: 0, missing: 0, problems: [] };
}

export function countRemaining(tally: UndoTally): number {
  const { total, undone, failed, unknown, missing, current } = tally;
  return Math.max(0, total - undone - failed - unknown - missing - (current ? 1 : 0));
}

/** Counts the current call. */
export function endCurrent({ current, ...tally }: UndoTally, ending: UndoEnding): UndoTally {
  if (!current) return tally;
  const counted = { ...tally, [ending.status]: tally[ending.status] + 1 };
  if (ending.status === "undone" || tally.problems.length >= MOST_UNDO_PROBLEMS) return counted;
  return { ...counted, problems: [...tally.problems, { ...current, ...ending }] };
}

export const INTERRUPTED_UNDO: UndoEnding = {
  status: "unknown",
  error: "The undo was interrupted, and may have taken effect.",
};

export function undoFunctionMissing(functionName: string): UndoOutcome {
  const error = `"${functionName}" isn't available here with an undo. Try again where it is.`;
  return { status: "error", code: "unknown_function", error, functionName };
}

export function undoInputMissing(): UndoOutcome {
  return {
    status: "error",
    code: "result_unavailable",
    error:
      "The call's params and whole result aren't kept here, and an undo never runs without them. They were too large, have expired, or are in the browser where the call ran.",
  };
}
