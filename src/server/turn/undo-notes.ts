// What the model is told of undos. As with the page's context, each message and step stores all of
// the notes, and a request shows each only once. So the oldest message of any window has them all,
// and no summary, clearing or edit can make the model forget one.
import { shorten, wellFormed } from "../../base/text.js";
import { nameCall } from "../../functions/run-undo.js";
import type { UndoView } from "../../protocol/undo.js";
import { outdatePreviousAnswer } from "./regeneration.js";
import type { Call, Turn } from "./turn.js";
import { undoOf } from "./undo-state.js";

/** The latest undos are described up to this size, which fits a small model. The rest are counted. */
const DESCRIBED_CHARACTERS = 4_000;

/** Of a script's calls whose undo went wrong, this many are named. */
const MOST_PROBLEMS = 5;

export interface UndoNote {
  functionName: string;
  arguments: string;
  /** How the model can find the call in the conversation. */
  place: string;
  state: string;
  /** When the undo was last heard of, in ms since 1970. */
  at: number;
}

/** One note for each of the turn's calls that the user has asked to undo. */
export function undoNotesOf({ steps, position }: Turn): UndoNote[] {
  return steps.flatMap(({ calls, parts }) =>
    calls.flatMap((call, index) => {
      const state = describeUndo(call);
      if (!call.undo || !state) return [];
      const modelsId = parts.filter((part) => part.type === "call")[index]?.id;
      return {
        ...nameCall({
          functionName: call.name,
          arguments: call.outcome?.arguments ?? call.arguments,
        }),
        place: `call ${modelsId}, for the user's message ${position + 1}`,
        state,
        at: call.undo.at,
      };
    }),
  );
}

/** For the note of a replaced turn, whose place and call ids now belong to another. */
export function asReplaced(note: UndoNote): UndoNote {
  return { ...note, place: "made in a part that an edit removed" };
}

const UNFINISHED =
  "its undo has begun, and how that ended isn't known. Check before you rely on it.";

/** How a call's undo stands, in words. Undefined if the user hasn't asked for one. */
export function describeUndo(call: Call): string | undefined {
  const view = call.undo && undoOf(call);
  if (!view) return undefined;
  return call.outcome?.script ? scriptState(call, view) : callState(view);
}

function callState({ status, problems: [problem] }: UndoView): string {
  if (status === "undone") return "undone.";
  if (status === "available") return "its undo never began, so it still stands.";
  if (status === "failed")
    return `its undo failed, so it may still stand. The error: ${JSON.stringify(problem?.error)}`;
  return status === "running" ? UNFINISHED : "its undo was interrupted, so it is possibly undone.";
}

function scriptState({ outcome }: Call, view: UndoView): string {
  if (view.status === "running") return UNFINISHED;
  const { total, undone, failed, unknown, missing, remaining } = view;
  const functions = listCounts(outcome?.script?.undoable ?? {});
  const [withoutUndo, possiblyDone] = [listCounts(view.withoutUndo), listCounts(view.possiblyDone)];
  const unreached = view.interrupted ? "some may be undone" : "they still stand";
  return [
    `${undone} of its ${total} calls that have an undo (${functions}) were undone, last first.`,
    failed > 0 && `The undo failed for ${failed}, which may still stand.`,
    unknown > 0 && `It was interrupted for ${unknown}, which are possibly undone.`,
    missing > 0 && `${missing} could no longer be undone, and still stand.`,
    remaining > 0 && `It didn't reach the first ${remaining}, and ${unreached}.`,
    withoutUndo && `These have no undo, and still stand: ${withoutUndo}.`,
    possiblyDone && `These possibly happened, and were not undone: ${possiblyDone}.`,
    view.problems.length > 0 &&
      `Problems: ${JSON.stringify(view.problems.slice(0, MOST_PROBLEMS))}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function listCounts(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${count} × ${name}`)
    .join(", ");
}

/** The lines for a conversation's notes, oldest first. */
export function toUndoLines(notes: UndoNote[]): string[] {
  const earlier = notes.toSorted((a, b) => a.at - b.at);
  const lines: string[] = [];
  let room = DESCRIBED_CHARACTERS;
  for (const note of earlier.toReversed()) {
    const line = toLine(note);
    room -= line.length;
    if (room < 0) break;
    lines.unshift(line);
    earlier.pop();
  }
  return earlier.length > 0 ? [countLine(earlier), ...lines] : lines;
}

function toLine(note: UndoNote): string {
  const line = `${note.functionName} ${note.arguments} (${note.place}): ${note.state}`;
  return wellFormed(shorten(line, DESCRIBED_CHARACTERS));
}

function countLine(notes: UndoNote[]): string {
  const counts = new Map<string, number>();
  for (const { functionName } of notes)
    counts.set(functionName, (counts.get(functionName) ?? 0) + 1);
  return `Older undos, only counted: ${listCounts(Object.fromEntries(counts))}.`;
}

/** Stores the lines with what the next request adds: the last step's results, or else the message. */
export function noteUndos(turn: Turn, lines: string[]): Turn {
  const last = turn.steps.at(-1);
  const known = turn.steps.findLast(({ undos }) => undos)?.undos ?? turn.preface.undos ?? [];
  if (known.length === lines.length && lines.every((line) => known.includes(line))) return turn;
  const noted = last
    ? { ...turn, steps: turn.steps.with(-1, { ...last, undos: lines }) }
    : { ...turn, preface: { ...turn.preface, undos: lines } };
  return outdatePreviousAnswer(noted);
}

/** Follows which lines a request has shown, so that each message adds only what is news. */
export class ShownUndos {
  #lines: string[] = [];

  advanceTo(lines: string[] = this.#lines): string[] {
    const news = lines.filter((line) => !this.#lines.includes(line));
    this.#lines = lines;
    if (news.length === 0) return [];
    return [
      "The user pressed Undo on these earlier calls. Don't redo one unless they ask:",
      ...news.map((line) => `- ${line}`),
    ];
  }
}
