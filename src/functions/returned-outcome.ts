import type { Json } from "../base/json.js";
import { randomId } from "../base/random-id.js";
import { toError } from "../base/to-error.js";
import { FILES_PER_RESULT, type FilePart, type UnsavedFile } from "../protocol/files.js";
import { failed, type Outcome } from "../protocol/outcome.js";
import { toJson } from "./to-json.js";
import { noteUnsaved, unsavedValue } from "./unsaved-files.js";

/** Says nothing of the error, whose message may quote what the model was not meant to see. */
const NO_MODEL_OUTPUT = "The call succeeded and took effect, but its result can't be shown to you.";

export interface ReturnOptions {
  /** Stores a file of the result. Without it, or if it rejects, the outcome says that it is missing. */
  saveFile?(file: Blob): FilePart | Promise<FilePart>;
  /** Gives what the model is told in place of the result. */
  modelOutput?(): Promise<unknown>;
  onHookError(error: Error): void;
}

/** The outcome of a handler that has returned. Whatever goes wrong here, the call counts as done. */
export async function returnedOutcome(value: unknown, options: ReturnOptions): Promise<Outcome> {
  // Saving a file takes time, so a mark holds its place in the JSON meanwhile.
  const marks = new Map<Blob, string>();
  function mark(file: Blob): string {
    if (!marks.has(file)) marks.set(file, randomId());
    return marks.get(file) as string;
  }

  const outcome: Outcome = { status: "success" };
  try {
    outcome.result = toJson(value, mark);
  } catch (error) {
    return failed(
      "unserializable_result",
      `The function ran and took effect, but its result can't be sent as JSON: ${toError(error).message}`,
    );
  }
  if (options.modelOutput) {
    try {
      outcome.modelOutput = toJson(await options.modelOutput(), mark) ?? null;
    } catch (error) {
      outcome.modelOutput = NO_MODEL_OUTPUT;
      options.onHookError(toError(error));
    }
  }
  return marks.size > 0 ? withFiles(outcome, marks, options) : outcome;
}

async function withFiles(
  outcome: Outcome,
  marks: Map<Blob, string>,
  { saveFile }: ReturnOptions,
): Promise<Outcome> {
  const files: FilePart[] = [];
  const unsaved: UnsavedFile[] = [];
  const values = new Map<unknown, Json>();
  for (const [blob, mark] of marks) {
    try {
      if (!saveFile) throw new Error("There is nowhere to store a file here.");
      if (files.length === FILES_PER_RESULT)
        throw new Error(`A result can have ${FILES_PER_RESULT} files at most.`);
      const file = await saveFile(blob);
      files.push(file);
      values.set(mark, file);
    } catch (thrown) {
      const { message, code = "file_not_saved" }: Error & { code?: string } = toError(thrown);
      const file = { name: (blob as File).name || "file", code: String(code), message };
      unsaved.push(file);
      values.set(mark, unsavedValue(file));
    }
  }
  const filled: Outcome = JSON.parse(
    JSON.stringify(outcome),
    (_, item) => values.get(item) ?? item,
  );
  return noteUnsaved({ ...filled, ...(files.length > 0 && { files }) }, unsaved);
}
