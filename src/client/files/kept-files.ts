// Keeps a file's bytes in IndexedDB until the server has them, so that they outlive the page. Where
// that fails they live in memory alone, and a page that needs them later says that they are lost.
import { withStore } from "../calls/journal-store.js";
import type { Services } from "../services.js";
import { filesDatabase } from "./page-files.js";

/** Longer than a turn can wait. */
const KEEP_MS = 3 * 24 * 3_600_000;

/** Keeping a file means reading all of it, which a video that was picked by mistake isn't worth. */
const LARGEST_BYTES = 100 * 1024 * 1024;

/** Not a `Blob`, which Safari refuses to store in a private window. */
interface KeptFile {
  name: string;
  type: string;
  bytes: ArrayBuffer;
  createdAt: number;
}

const writes = new WeakMap<File, Promise<void>>();

/** Resolves once each file that the page holds is on disk, or has failed to get there. */
export async function keepHeldFiles(services: Services): Promise<void> {
  const all = Array.from(services.files.held, ([id, file]) => {
    if (!writes.has(file)) writes.set(file, write(services, id, file).catch(ignore));
    return writes.get(file);
  });
  await Promise.all(all);
}

async function write({ files, memory }: Services, id: string, file: File): Promise<void> {
  if (file.size > LARGEST_BYTES) return;
  const { name, type } = file;
  const kept: KeptFile = { name, type, bytes: await file.arrayBuffer(), createdAt: Date.now() };
  // Meanwhile it may have been uploaded or removed, or its user may have gone.
  if (files.held.has(id)) await withStore(filesDatabase(memory), (store) => store.put(kept, id));
}

/** This page's copy, or the one that an earlier page or another tab kept. */
export async function findKeptFile(
  { files, memory }: Services,
  id: string,
): Promise<File | undefined> {
  const held = files.held.get(id);
  if (held) return held;
  const kept = await withStore<KeptFile | undefined>(filesDatabase(memory), (store, answer) => {
    const read = store.get(id);
    read.onsuccess = () => answer(read.result);
  }).catch(() => undefined);
  return kept && new File([kept.bytes], kept.name, { type: kept.type });
}

export async function dropKeptFile({ files, memory }: Services, id: string): Promise<void> {
  files.held.delete(id);
  await withStore(filesDatabase(memory), (store) => store.delete(id)).catch(ignore);
}

/** Deletes what closed tabs have left behind. */
export async function dropOldFiles({ memory }: Services): Promise<void> {
  await withStore(filesDatabase(memory), (store) => {
    const walk = store.openCursor();
    walk.onsuccess = () => {
      if (walk.result?.value.createdAt < Date.now() - KEEP_MS) walk.result?.delete();
      walk.result?.continue();
    };
  }).catch(ignore);
}

function ignore(): void {}
