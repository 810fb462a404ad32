import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

const POLL_MS = 250;
const HEARTBEAT_MS = 2_000;
const STALE_MS = 30_000;

/**
 * Has `make` write the file or folder `target` unless it exists. The target appears whole or not
 * at all. A second process waits for the first, and clears up and takes over if that one died.
 */
export async function makeOnce(
  target: string,
  make: (draft: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const lock = `${target}.partial`;
  await mkdir(dirname(target), { recursive: true });
  while (!existsSync(target)) {
    if (!(await acquire(lock))) {
      await setTimeout(POLL_MS, undefined, { signal });
      continue;
    }
    const heartbeat = setInterval(() => {
      // If the lock was taken away, so was the draft, and the rename reports it.
      utimes(lock, new Date(), new Date()).catch(() => {});
    }, HEARTBEAT_MS);
    try {
      if (existsSync(target)) return;
      const draft = join(await mkdtemp(join(lock, "draft-")), "draft");
      await make(draft);
      await rename(draft, target);
    } finally {
      clearInterval(heartbeat);
      await rm(lock, { recursive: true, force: true });
    }
  }
}

async function acquire(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const held = await stat(lock).catch(() => undefined);
    if (held && Date.now() - held.mtimeMs > STALE_MS) {
      await rm(lock, { recursive: true, force: true });
    }
    return false;
  }
}
