import { unreachable } from "../http/unreachable.js";
import type { Services } from "../services.js";

type FileWork = typeof import("./file-work.js");

/** A failed download counts as being offline, and so may be tried again. */
export function loadFileWork({ options }: Services): Promise<FileWork> {
  return import("./file-work.js").catch((cause) =>
    Promise.reject(unreachable(options.baseUrl, cause)),
  );
}

/** Has the files that the page holds kept for a reload, and those of the draft uploaded. */
export function tendFiles(services: Services): void {
  const { connectivity, files } = services;
  connectivity
    .persist(() => loadFileWork(services), { signal: files.signal })
    .then(
      (work) => Promise.all([work.keepHeldFiles(services), work.uploadDraft(services)]),
      () => {},
    );
}
