import type { AgentError } from "../../protocol/errors.js";
import { type FileRules, IMAGE_TYPES, PDF_TYPE } from "../../protocol/files.js";
import { isTransient } from "../http/connectivity.js";
import type { Services } from "../services.js";
import type { Attachment } from "../snapshot.js";
import { tooMany } from "./file-errors.js";
import { toPart } from "./page-files.js";
import { fileRules, uploadFile } from "./uploads.js";

/** Draft files go up one at a time, since a phone has no memory for ten photos at once. */
const queues = new WeakMap<AbortSignal, Promise<void>>();

/** Uploads the draft's files that are waiting, those that the tab's last page left included. */
export function uploadDraft(services: Services): Promise<void> {
  const { signal } = services.files;
  const queue = Promise.resolve(queues.get(signal)).then(() => uploadWaiting(services, signal));
  queues.set(signal, queue);
  return queue;
}

async function uploadWaiting(services: Services, signal: AbortSignal): Promise<void> {
  const { files, connectivity } = services;
  if (files.withheld.length > 0) {
    // If someone else is signed in now, the refusal ends the visit and the draft is forgotten.
    await connectivity.persist(() => fileRules(services), { signal }).catch(() => {});
    if (signal.aborted) return;
    const restored = files.withheld
      .filter(({ id }) => !files.draft.some((file) => file.id === id))
      .map((file) => ({ ...file, status: "uploading" as const }));
    files.withheld = [];
    files.setDraft([...restored, ...files.draft]);
  }
  while (!signal.aborted) {
    const next = files.draft.find(({ status }) => status === "uploading");
    if (!next) return;
    await uploadOne(services, next, signal);
  }
}

async function uploadOne(services: Services, file: Attachment, signal: AbortSignal): Promise<void> {
  const { files, connectivity } = services;
  const isWanted = (): boolean => !signal.aborted && files.draft.some(({ id }) => id === file.id);
  function show(change: Partial<Attachment>): void {
    if (isWanted())
      files.setDraft(files.draft.map((one) => (one.id === file.id ? { ...one, ...change } : one)));
  }

  let rules: FileRules | undefined;
  async function tryOnce(): Promise<void> {
    rules = await fileRules(services);
    const counted = files.draft.filter(({ status }) => status !== "failed");
    const place = counted.findIndex(({ id }) => id === file.id);
    if (place < 0) return;
    if (place >= rules.filesPerMessage) throw tooMany(file.name, rules.filesPerMessage);
    const stored = await uploadFile(services, toPart(file), "message", (fraction) =>
      show({ progress: Math.round(fraction * 100) }),
    );
    const needsEyes = [...IMAGE_TYPES, PDF_TYPE].includes(stored.mediaType);
    const unseen = needsEyes && !rules.modelSees.includes(stored.mediaType);
    show({ ...stored, status: "ready", progress: undefined, ...(unseen && { unseen }) });
  }

  try {
    await connectivity.persist(tryOnce, {
      signal,
      mayRepeat: (error) => isTransient(error) && isWanted(),
    });
  } catch (error) {
    // This shows nothing if a message has taken the file meanwhile, or the visit has ended.
    show({ status: "failed", progress: undefined, error: error as AgentError, rules });
  }
}
