// What a running call and its turn do with files. The work itself loads when there is one.

import type { HandlerContext } from "../../functions/agent-function.js";
import { FILES_PER_RESULT, type FilePart } from "../../protocol/files.js";
import type { Services } from "../services.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { loadFileWork } from "./load-file-work.js";
import { hasUnsentFiles } from "./unsent-files.js";

const looseFiles = new WeakMap<Services["files"], string[]>();

/** A handler's `getAttachment`. Like the rest of a turn, it waits out a lost connection. */
export function attachmentGetter(
  services: Services,
  signal: AbortSignal,
): HandlerContext["getAttachment"] {
  const read = async (id: string): Promise<File> =>
    (await loadFileWork(services)).readFile(services, id, signal);
  return (id) => services.connectivity.persist(() => read(id), { signal });
}

/** For a call outside any turn, whose files are never uploaded. Only the latest are kept. */
export function holdLooseFile({ files }: Services, blob: Blob): FilePart {
  const file = files.hold(blob);
  const ids = [...(looseFiles.get(files) ?? []), file.id];
  for (const id of ids.slice(0, -FILES_PER_RESULT)) files.held.delete(id);
  looseFiles.set(files, ids.slice(-FILES_PER_RESULT));
  return file;
}

/** Puts a result's files on disk, since the next call may leave the page. */
export async function keepResultFiles(services: Services): Promise<void> {
  const work = await loadFileWork(services).catch(() => undefined);
  await work?.keepHeldFiles(services);
}

/** Resolves once the server has every file that the turn's next request names. */
export async function uploadFiles(turn: ActingTurn, signal: AbortSignal): Promise<void> {
  const { services } = turn;
  if (!hasUnsentFiles(turn.record)) return;
  await turn.persist(
    async () => (await loadFileWork(services)).uploadTurnFiles(turn, signal),
    signal,
  );
}

/** A stop doesn't wait for long. The server notes any file that didn't get through. */
export async function uploadFilesAtStop(turn: ActingTurn): Promise<void> {
  if (!hasUnsentFiles(turn.record)) return;
  const work = await loadFileWork(turn.services).catch(() => undefined);
  await work?.uploadAtStop(turn);
}
