import type { Json } from "../base/json.js";
import { shorten } from "../base/text.js";
import { FILES_PER_RESULT, type UnsavedFile } from "../protocol/files.js";
import type { Outcome } from "../protocol/outcome.js";

const TEXT_CHARACTERS = 200;

/** What stands in a result's JSON where a file is missing. */
export function unsavedValue({ name, message }: UnsavedFile): Json {
  return { type: "file", name, error: `Not stored, so the user can't get it. ${message}` };
}

/** The chat and the model both read `unsavedFiles`. */
export function noteUnsaved<Noted extends Pick<Outcome, "files" | "unsavedFiles">>(
  outcome: Noted,
  files: UnsavedFile[],
): Noted {
  if (files.length === 0) return outcome;
  const added = files.map(({ name, code, message }) => ({
    name: shorten(name, TEXT_CHARACTERS),
    code: shorten(code, TEXT_CHARACTERS),
    message: shorten(message, TEXT_CHARACTERS),
  }));
  const unsavedFiles = [...(outcome.unsavedFiles ?? []), ...added].slice(0, FILES_PER_RESULT);
  return { ...outcome, unsavedFiles };
}
