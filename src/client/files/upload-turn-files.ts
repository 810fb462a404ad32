import { childController, unlessAborted } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";
import type { FilePart } from "../../protocol/files.js";
import { isTransient } from "../http/connectivity.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { calledOff, tooMany } from "./file-errors.js";
import { fileArrived, fileMissing } from "./file-transitions.js";
import { dropKeptFile } from "./kept-files.js";
import { unsentMessageFiles, unsentResultFiles } from "./unsent-files.js";
import { cancelUpload, fileRules, uploadFile } from "./uploads.js";

/** How long a stop waits for the files of calls that are already done. */
const AT_STOP_MS = 5_000;

/** What uploading needs of the page's hold on a turn. */
type Turn = Pick<ActingTurn, "record" | "services" | "holdSignal" | "change">;

/**
 * Tries once to upload the files that the turn's next request names. It rejects with a transient
 * error, or with the refusal of a message's file. A result's file that is refused is left out.
 */
export async function uploadTurnFiles(turn: Turn, signal: AbortSignal): Promise<void> {
  await uploadMessageFiles(turn, signal);
  // A call may end meanwhile, with files of its own.
  for (;;) {
    signal.throwIfAborted();
    const [file] = unsentResultFiles(turn.record);
    if (!file) return;
    await uploadResultFile(turn, file, signal).catch((error) => {
      if (!(error instanceof AgentError) || mayPass(error)) throw error;
      leaveOut(turn, file, error);
    });
  }
}

/** Uploads the files of the calls that are done, and leaves out what doesn't get through soon. */
export async function uploadAtStop(turn: Turn): Promise<void> {
  const patience = childController(turn.holdSignal);
  const timer = setTimeout(() => patience.abort(), AT_STOP_MS);
  for (const file of unsentResultFiles(turn.record)) {
    await uploadResultFile(turn, file, patience.signal).catch(() => {
      if (!turn.holdSignal.aborted) leaveOut(turn, file, calledOff(file.name));
    });
  }
  clearTimeout(timer);
  patience.release();
}

async function uploadMessageFiles(turn: Turn, signal: AbortSignal): Promise<void> {
  const { services } = turn;
  const unsent = unsentMessageFiles(turn.record);
  if (unsent.length === 0) return;
  const all = turn.record.files ?? [];
  const { filesPerMessage } = await unlessAborted(fileRules(services), signal);
  const surplus = all[filesPerMessage];
  if (surplus) throw tooMany(surplus.name, filesPerMessage);

  const allBytes = sumOfSizes(all) || 1;
  let sentBytes = sumOfSizes(all) - sumOfSizes(unsent);
  const show = (uploadProgress: number | undefined): void =>
    turn.change((record) =>
      record.uploadProgress === uploadProgress ? record : { ...record, uploadProgress },
    );
  try {
    for (const file of unsent) {
      const onProgress = (fraction: number): void => {
        if (!signal.aborted)
          show(Math.round((100 * (sentBytes + fraction * file.size)) / allBytes));
      };
      onProgress(0);
      const stored = await unlessAborted(uploadFile(services, file, "message", onProgress), signal);
      turn.change((record) => fileArrived(record, stored));
      sentBytes += file.size;
    }
  } finally {
    if (signal.aborted) for (const { id } of unsent) cancelUpload(services, id);
    show(undefined);
  }
}

async function uploadResultFile(turn: Turn, file: FilePart, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const uploading = uploadFile(turn.services, file, "result", () => {});
  const stored = await unlessAborted(uploading, signal);
  turn.change((record) => fileArrived(record, stored));
}

function leaveOut(turn: Turn, { id, name }: FilePart, { code, message }: AgentError): void {
  turn.change((record) => fileMissing(record, id, { name, code, message }));
  cancelUpload(turn.services, id);
  void dropKeptFile(turn.services, id);
}

/** A turn waits out a lost connection and a short rate limit, but not the day's budget. */
function mayPass(error: AgentError): boolean {
  const isShortWait = error.code === "rate_limited" && (error.retryAfter ?? 0) <= 60;
  return isShortWait || isTransient(error);
}

function sumOfSizes(files: FilePart[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
