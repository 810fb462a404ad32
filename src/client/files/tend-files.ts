import type { Services } from "../services.js";

/** Has the files that the page holds kept for a reload, and those of the draft uploaded. */
export async function tendFiles(services: Services): Promise<void> {
  const work = await services.parts.files.waitFor(services, services.files.signal);
  await Promise.all([work?.keepHeldFiles(services), work?.uploadDraft(services)]);
}
