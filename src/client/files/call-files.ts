// What a running call and its turn do with files. The work itself loads when there is one.

import type { HandlerContext } from "../../functions/agent-function.js";
import type { Services } from "../services.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { hasUnsentFiles } from "./unsent-files.js";

/** A handler's `getAttachment`. Like the rest of a turn, it waits out a lost connection. */
export function attachmentGetter(
  services: Services,
  signal: AbortSignal,
): HandlerContext["getAttachment"] {
  const read = async (id: string): Promise<File> =>
    (await services.parts.files.loadFor(services)).readFile(services, id, signal);
  return (id) => services.connectivity.persist(() => read(id), { signal });
}

/** Puts a result's files on disk, since the next call may leave the page. */
export async function keepResultFiles(services: Services): Promise<void> {
  const work = await services.parts.files.load().catch(() => undefined);
  await work?.keepHeldFiles(services);
}

/** Resolves once the server has every file that the turn's next request names. */
export async function uploadFiles(turn: ActingTurn, signal: AbortSignal): Promise<void> {
  const { services } = turn;
  if (!hasUnsentFiles(turn.record)) return;
  await turn.persist(
    async () => (await services.parts.files.loadFor(services)).uploadTurnFiles(turn, signal),
    signal,
  );
}

/** A stop doesn't wait for long. The server notes any file that didn't get through. */
export async function uploadFilesAtStop(turn: ActingTurn): Promise<void> {
  if (!hasUnsentFiles(turn.record)) return;
  const work = await turn.services.parts.files.load().catch(() => undefined);
  await work?.uploadAtStop(turn);
}
