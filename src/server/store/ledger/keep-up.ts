import { setTimeout } from "node:timers/promises";
import { outsideRequests } from "../../base/outside-requests.js";
import type { LedgerQueries } from "./ledger.js";

/** Long enough for the turns of a busy server to share a slice, and short enough to leave a view little. */
const IDLE_MS = 2_000;

const SLICES_PER_ROUND = 10;

/** Records turns in the background until the signal aborts. Its timer keeps no process alive. */
export function keepUp(catchUp: LedgerQueries["catchUp"], signal: AbortSignal): Promise<void> {
  return outsideRequests(async () => {
    for (let isBehind = false; ; ) {
      await setTimeout(isBehind ? 1 : IDLE_MS, undefined, { signal, ref: false }).catch(() => {});
      if (signal.aborted) return;
      // The store logs its own failures, and the next round tries again.
      const progress = await catchUp(SLICES_PER_ROUND).catch(() => undefined);
      isBehind = progress?.isCatchingUp ?? false;
    }
  });
}
