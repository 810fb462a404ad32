// What the end of an upload does to a turn's record, as pure functions.
import { isObject, type Json } from "../../base/json.js";
import { noteUnsaved, unsavedValue } from "../../functions/unsaved-files.js";
import type { FilePart, UnsavedFile } from "../../protocol/files.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { TurnRecord } from "../turn/turn-record.js";

/** The server has the file, and its word on the name, type and size replaces the page's. */
export function fileArrived(turn: TurnRecord, stored: FilePart): TurnRecord {
  const swap = (files: FilePart[] | undefined): FilePart[] | undefined =>
    files?.map((file) => (file.id === stored.id ? stored : file));
  return {
    ...changeOutcomes(turn, stored.id, (outcome) => ({
      ...replaceInValues(outcome, stored.id, stored),
      files: swap(outcome.files),
    })),
    files: swap(turn.files),
    uploaded: [...(turn.uploaded ?? []), stored.id],
  };
}

/** A result's file will never reach the server. Its call keeps its status. */
export function fileMissing(turn: TurnRecord, id: string, reason: UnsavedFile): TurnRecord {
  return changeOutcomes(turn, id, (outcome) => {
    const files = outcome.files?.filter((file) => file.id !== id);
    return noteUnsaved({ ...replaceInValues(outcome, id, unsavedValue(reason)), files }, [reason]);
  });
}

/** An outcome is in the record twice: cut to size for the server, and whole for this page. */
function changeOutcomes(
  turn: TurnRecord,
  fileId: string,
  change: (outcome: Outcome) => Outcome,
): TurnRecord {
  const hasFile = ({ files }: Outcome): boolean => !!files?.some(({ id }) => id === fileId);
  const results = { ...turn.results };
  const calls = { ...turn.calls };
  for (const [id, outcome] of Object.entries(results)) {
    if (hasFile(outcome)) results[id] = change(outcome);
  }
  for (const [id, call] of Object.entries(calls)) {
    if (call.outcome && hasFile(call.outcome))
      calls[id] = { ...call, outcome: change(call.outcome) };
  }
  return { ...turn, results, calls };
}

function replaceInValues(outcome: Outcome, id: string, replacement: Json): Outcome {
  const isTheFile = (item: unknown): boolean =>
    isObject(item) && item.type === "file" && item.id === id;
  const { result, modelOutput } = outcome;
  const text = JSON.stringify({ result, modelOutput });
  return { ...outcome, ...JSON.parse(text, (_, item) => (isTheFile(item) ? replacement : item)) };
}
