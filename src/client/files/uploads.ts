import { childController } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";
import type { FilePart, FilePurpose, FileRules } from "../../protocol/files.js";
import { isTransient } from "../http/connectivity.js";
import type { Services } from "../services.js";
import {
  empty,
  lost,
  naming,
  neverArrives,
  notWhileLeaving,
  tooLarge,
  unreadable,
} from "./file-errors.js";
import { deleteFile, fetchRules, lookUpFile, postFile } from "./file-requests.js";
import { dropKeptFile, dropOldFiles, findKeptFile } from "./kept-files.js";
import { scalePhoto } from "./scale-photo.js";

/** How often an upload may fail while the server answers other requests. */
const MOST_FAILURES = 6;

/** One file's way to the server, which the draft and then its message both wait for. */
interface Upload {
  /** The try that is under way, or the one that succeeded. */
  attempt?: Promise<FilePart>;
  controller?: AbortController;
  failures: number;
  onProgress(fraction: number): void;
}

interface Visit {
  rules?: Promise<FileRules>;
  uploads: Map<string, Upload>;
}

/** By the signal that ends the visit. */
const visits = new WeakMap<AbortSignal, Visit>();

function visitOf(services: Services): Visit {
  let visit = visits.get(services.files.signal);
  if (!visit) {
    visit = { uploads: new Map() };
    visits.set(services.files.signal, visit);
    void dropOldFiles(services);
  }
  return visit;
}

/** The server's limits, which are asked for once. */
export function fileRules(services: Services): Promise<FileRules> {
  const visit = visitOf(services);
  visit.rules ??= fetchRules(services, services.files.signal).catch((error) => {
    visit.rules = undefined;
    throw error;
  });
  return visit.rules;
}

/**
 * Tries once to get a file to the server, or joins the try that is under way, and resolves with
 * the file as the server has it. After a transient error it may be called again.
 */
export function uploadFile(
  services: Services,
  file: FilePart,
  purpose: FilePurpose,
  onProgress: (fraction: number) => void,
): Promise<FilePart> {
  const { uploads } = visitOf(services);
  const upload = uploads.get(file.id) ?? { failures: 0, onProgress };
  uploads.set(file.id, upload);
  upload.onProgress = onProgress;
  if (upload.attempt) return upload.attempt;

  const controller = childController(services.files.signal);
  upload.controller = controller;
  upload.attempt = attempt(services, file, purpose, upload, controller.signal)
    .catch((error) => {
      upload.attempt = undefined;
      const isRefusal = error instanceof AgentError && !isTransient(error);
      throw isRefusal ? naming(file.name, error) : error;
    })
    .finally(controller.release);
  return upload.attempt;
}

async function attempt(
  services: Services,
  file: FilePart,
  purpose: FilePurpose,
  upload: Upload,
  signal: AbortSignal,
): Promise<FilePart> {
  const { id, name } = file;
  const original = await findKeptFile(services, id);
  // The copy is dropped once the server has the file, so an earlier page may have uploaded it.
  if (!original) return (await lookUpFile(services, file, signal)) ?? Promise.reject(lost(name));

  const bytes = await prepare(original, purpose, await fileRules(services)).catch(async (error) => {
    // While its page is navigating, WebKit reads no file at all. That is no fault of this one.
    throw (await isReadable(new Blob(["any"]))) ? error : notWhileLeaving(name);
  });
  const onProgress = (fraction: number): void => upload.onProgress(fraction);
  const stored = await postFile(services, bytes, { id, purpose, signal, onProgress }).catch(
    async (error: AgentError) => {
      if (error.code !== "file_id_taken" && !isTransient(error)) throw error;
      // It may have arrived, and only the answer been lost. With no connection, this throws too.
      const arrived = await lookUpFile(services, file, signal);
      if (arrived) return arrived;
      if (++upload.failures < MOST_FAILURES) throw error;
      upload.failures = 0;
      throw neverArrives(name);
    },
  );
  await dropKeptFile(services, id);
  return stored;
}

async function prepare(file: File, purpose: FilePurpose, { fileBytes }: FileRules): Promise<File> {
  // Sending a file that can't be read would look like a lost connection.
  if (!(await isReadable(file))) throw unreadable(file.name);
  if (purpose === "message" && file.size === 0) throw empty(file.name);
  const prepared = purpose === "message" ? await scalePhoto(file, fileBytes) : file;
  if (prepared.size > fileBytes) throw tooLarge(file.name, fileBytes);
  return prepared;
}

async function isReadable(blob: Blob): Promise<boolean> {
  try {
    await blob.slice(0, 1).arrayBuffer();
    return true;
  } catch {
    return false;
  }
}

export function cancelUpload(services: Services, id: string): void {
  visitOf(services).uploads.get(id)?.controller?.abort();
}

/** Removes a file that no message has, from this browser and from the server. */
export async function discardFile(services: Services, id: string): Promise<void> {
  cancelUpload(services, id);
  visitOf(services).uploads.delete(id);
  await dropKeptFile(services, id);
  await deleteFile(services, id);
}
