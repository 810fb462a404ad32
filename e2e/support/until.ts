import { setTimeout } from "node:timers/promises";

/** Polls until `check` gives something truthy, and resolves with that. A throw means "not yet". */
export async function until(check, timeoutMs = 30_000, everyMs = 20) {
  let cause: unknown;
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await setTimeout(everyMs)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Still waiting for ${check}`, { cause });
}
