import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where downloaded models and their runtime are kept. */
export function cacheFolder(): string {
  const { PAGEHAND_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (PAGEHAND_CACHE_DIR) return resolve(PAGEHAND_CACHE_DIR);
  if (XDG_CACHE_HOME) return join(XDG_CACHE_HOME, "pagehand");
  if (process.platform === "win32" && LOCALAPPDATA) return join(LOCALAPPDATA, "pagehand", "Cache");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "pagehand");
}
