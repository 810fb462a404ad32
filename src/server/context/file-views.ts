// Where in a conversation the model may be shown an image or a PDF, and what that costs.
import { isObject } from "../../base/json.js";
import { type FilePart, IMAGE_TYPES, PDF_TYPE } from "../../protocol/files.js";
import type { FileFacts } from "../files/file-store.js";
import type { FileContent } from "../models/model.js";
import { type Call, messageFiles, type Turn } from "../turn/turn.js";

/** Reached through `call_function`, as `READ_RESULT` is. */
export const READ_FILE = "history:read_file";

/** In place of a step's index: the user's message comes before the first step. */
export const AT_MESSAGE = -1;

/** Claude's prices, since it scales no image to more than this and reads a page as text and image. */
const IMAGE_TOKENS = 1_600;
const PAGE_TOKENS = 2_000;

/** One place where a file is shown. A file that the model asks to see again has a second. */
export interface FileView {
  /** For `HistoryWindow.withheld`. */
  key: string;
  position: number;
  step: number;
  file: FilePart & { facts?: FileFacts };
}

export function isVisual({ mediaType }: FilePart): boolean {
  return IMAGE_TYPES.includes(mediaType) || mediaType === PDF_TYPE;
}

export function viewAt(position: number, step: number, file: FileView["file"]): FileView {
  return { key: `${position}.${step}.${file.id}`, position, step, file };
}

/** The images that a call returned to the model, or the file that the model asked to see. */
export function visualFilesOf({ name, outcome }: Call): FileView["file"][] {
  if (name === READ_FILE) {
    const result = outcome?.result;
    return isObject(result) && result.type === "file"
      ? [result as unknown as FileView["file"]]
      : [];
  }
  const images = outcome?.files?.filter(({ mediaType }) => IMAGE_TYPES.includes(mediaType)) ?? [];
  if (!outcome || images.length === 0) return [];
  if (outcome.modelOutput === undefined && !outcome.script) return images;
  // `toModelOutput` and a script choose what the model gets.
  const told = JSON.stringify(
    outcome.modelOutput === undefined ? outcome.result : outcome.modelOutput,
  );
  return images.filter(({ id }) => told?.includes(id));
}

export function viewsOf(turn: Turn): FileView[] {
  const attached = messageFiles(turn).filter(isVisual);
  return [
    ...attached.map((file) => viewAt(turn.position, AT_MESSAGE, file)),
    ...turn.steps.flatMap(({ calls }, step) =>
      calls.flatMap(visualFilesOf).map((file) => viewAt(turn.position, step, file)),
    ),
  ];
}

/** Whether a view is old enough to have been cleared along with the results around it. */
export function isClearedView({ position, step }: FileView, { window, ...current }: Turn): boolean {
  if (position < (window.clearedBefore ?? 0)) return true;
  return (
    position === current.position && step !== AT_MESSAGE && step < (window.cut?.steps ?? 0) - 1
  );
}

export function tokensOf({ file }: FileView): number {
  return file.mediaType === PDF_TYPE ? (file.facts?.pages ?? 1) * PAGE_TOKENS : IMAGE_TOKENS;
}

export function toFileContent(view: FileView): FileContent {
  const { id, name, mediaType, size } = view.file;
  return { type: "file", id, name, mediaType, size, tokens: tokensOf(view) };
}
