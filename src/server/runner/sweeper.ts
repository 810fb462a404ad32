import { setTimeout } from "node:timers/promises";
import { unlessAborted } from "../../base/waiting.js";
import type { ErrorBody } from "../../protocol/errors.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Store } from "../turn/store.js";
import { end, takeOver } from "../turn/transitions.js";
import type { Turn } from "../turn/turn.js";
import type { TurnWriter } from "../turn/turn-writer.js";
import type { Runner } from "./runner.js";

const PRUNE_MS = 10 * 60_000;

const ABANDONED: ErrorBody = {
  type: "api_error",
  code: "server_lost",
  message: "The assistant's server kept failing during this answer. Please try again.",
};

export interface SweeperDependencies {
  store: Pick<Store, "overdueTurnIds" | "pullBackTimes" | "prune">;
  writer: TurnWriter;
  limits: Limits;
  logger: Logger;
  retentionMs?: number;
}

/** Takes over the steps of servers that died, ends turns that waited too long, and prunes old data. */
export class Sweeper {
  readonly #dependencies: SweeperDependencies;
  readonly #runner: Runner;
  readonly #closing = new AbortController();
  readonly #loops: Promise<void>[];

  constructor(dependencies: SweeperDependencies, runner: Runner) {
    const { store, limits, retentionMs } = dependencies;
    this.#dependencies = dependencies;
    this.#runner = runner;
    const sweepMs = Math.min(1_000, limits.leaseMs / 4);
    // Apart, so that a long deletion delays no takeover.
    this.#loops = [
      this.#repeat(sweepMs, sweepMs, async () => {
        for (const turnId of await store.overdueTurnIds()) await this.#recover(turnId);
      }),
      this.#repeat(sweepMs, Math.min(PRUNE_MS, retentionMs ?? PRUNE_MS), async () => {
        await store.pullBackTimes(limits);
        await store.prune(retentionMs);
      }),
    ];
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#loops);
  }

  async #repeat(firstMs: number, everyMs: number, work: () => Promise<void>): Promise<void> {
    const { signal } = this.#closing;
    for (let ms = firstMs; ; ms = everyMs) {
      await setTimeout(ms, undefined, { signal, ref: false }).catch(() => {});
      if (signal.aborted) return;
      // The store logs its own failures, and the next round tries again.
      await unlessAborted(outsideRequests(work), signal).catch(() => {});
    }
  }

  async #recover(turnId: string): Promise<void> {
    const { writer, limits, logger } = this.#dependencies;
    const stored = await writer.read(turnId);
    // A step of our own may be overdue after the database was away, and renews its lease by itself.
    if (!stored?.overdue || this.#runner.has(stored.turn) || this.#closing.signal.aborted) return;
    const { turn, leased } = await writer.change(stored.turn, (current: Turn) => {
      if (current.lease !== stored.turn.lease || current.status !== stored.turn.status)
        return current;
      if (current.status === "WAITING") return end(current, "CANCELED");
      return current.takeovers < limits.takeovers
        ? takeOver(current)
        : end(current, "ERROR", { error: ABANDONED });
    });
    if (!leased) return;
    logger.warn({ turnId, takeovers: turn.takeovers }, "took over a turn whose server went silent");
    this.#runner.start(turn);
  }
}
