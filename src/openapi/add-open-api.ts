import { toError } from "../base/to-error.js";
import { backOff, defer } from "../base/waiting.js";
import type { AgentClient } from "../client/agent-client.js";
import { fromOpenApi } from "./from-open-api.js";
import { TransientFailure } from "./load-document.js";

/** A turn waits for this many retries, which take about a second together, and not for later ones. */
const AWAITED_RETRIES = 4;

/**
 * For the element's `openapi` attribute. It downloads the document until that works, or can't work.
 * Resolves with a function that removes the operations and ends the tries.
 */
export async function addOpenApi(client: AgentClient, address: unknown): Promise<() => void> {
  const removal = new AbortController();
  const { signal } = removal;
  const waitedEnough = defer<void>();

  async function keepTrying(): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        const registry = await fromOpenApi(String(address));
        if (!signal.aborted) signal.addEventListener("abort", client.addRegistry(registry));
        return;
      } catch (error) {
        if (!(toError(error).cause instanceof TransientFailure)) return console.error(error);
        if (failures === AWAITED_RETRIES) {
          console.error(error);
          waitedEnough.resolve();
        }
        await backOff(failures, signal);
      }
    }
  }

  await Promise.race([keepTrying(), waitedEnough.promise]);
  return () => removal.abort();
}
