import type { ErrorBody } from "../../protocol/errors.js";
import type { Runs } from "./runs.js";
import type { Services } from "./services.js";
import { end, takeOver } from "./transitions.js";
import type { Turn } from "./turn.js";

const PRUNE_MS = 10 * 60_000;

const ABANDONED: ErrorBody = {
  type: "api_error",
  code: "server_lost",
  message: "The assistant's server kept failing during this answer. Please try again.",
};

/** Takes over the steps of servers that died, ends turns that waited too long, and prunes old data. */
export class Sweeper {
  readonly #services: Services;
  readonly #runs: Runs;
  readonly #timer: NodeJS.Timeout;
  #sweeping: Promise<void> | undefined;
  #prunedAt = 0;

  constructor(services: Services, runs: Runs) {
    this.#services = services;
    this.#runs = runs;
    this.#timer = setInterval(
      () => {
        // The store logs its own failures, and the next round tries again.
        this.#sweeping ??= this.#sweep()
          .catch(() => {})
          .finally(() => {
            this.#sweeping = undefined;
          });
      },
      Math.min(1_000, services.limits.leaseMs / 4),
    ).unref();
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#sweeping;
  }

  async #sweep(): Promise<void> {
    const { store, retentionMs } = this.#services;
    for (const turnId of await store.overdueTurnIds()) await this.#recover(turnId);
    if (Date.now() - this.#prunedAt < Math.min(PRUNE_MS, retentionMs ?? PRUNE_MS)) return;
    this.#prunedAt = Date.now();
    await store.prune(retentionMs);
  }

  async #recover(turnId: string): Promise<void> {
    const { log, limits, logger } = this.#services;
    const stored = await log.read(turnId);
    // A step of our own may be overdue after the database was away, and renews its lease by itself.
    if (!stored?.overdue || this.#runs.has(stored.turn)) return;
    const { turn, leased } = await log.change(stored.turn, (current: Turn) => {
      if (current.lease !== stored.turn.lease || current.status !== stored.turn.status)
        return current;
      if (current.status === "WAITING") return end(current, "CANCELED");
      return current.takeovers < limits.takeovers
        ? takeOver(current)
        : end(current, "ERROR", { error: ABANDONED });
    });
    if (!leased) return;
    logger.warn({ turnId, takeovers: turn.takeovers }, "took over a turn whose server went silent");
    this.#runs.start(turn);
  }
}
