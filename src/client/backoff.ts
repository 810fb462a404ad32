import { childController, pause } from "../base/waiting.js";
import type { AgentClientOptions } from "./options.js";

/** When to give up on a message that can't be got to the server. */
export function sendDeadline({ limits }: AgentClientOptions): number {
  return Date.now() + (limits?.sendMs ?? 120_000);
}

/** Waits longer after each failure, up to 5 s, and not past the moment the network comes back. */
export async function backOff(failures: number, signal: AbortSignal, atLeastMs = 0): Promise<void> {
  const waiting = childController(signal);
  globalThis.addEventListener?.("online", () => waiting.abort(), { signal: waiting.signal });
  const ms = Math.min(5_000, 100 * 2 ** failures) * (0.5 + Math.random() / 2);
  await pause(Math.max(ms, atLeastMs), waiting.signal);
  waiting.abort();
  waiting.release();
}
