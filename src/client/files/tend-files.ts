import type { Services } from "../services.js";

/** Has the files that the page holds kept for a reload, and those of the draft uploaded. */
export function tendFiles(services: Services): void {
  const { connectivity, files } = services;
  connectivity
    .persist(() => services.parts.files.loadFor(services), { signal: files.signal })
    .then(
      (work) => Promise.all([work.keepHeldFiles(services), work.uploadDraft(services)]),
      () => {},
    );
}
