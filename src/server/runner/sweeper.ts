import { setTimeout } from "node:timers/promises";
import { unlessAborted } from "../../base/waiting.js";
import type { ErrorBody } from "../../protocol/errors.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Store, StoredTurn } from "../turn/store.js";
import { end, takeOver } from "../turn/transitions.js";
import type { Turn } from "../turn/turn.js";
import type { TurnWriter } from "../turn/turn-writer.js";
import type { Runner } from "./runner.js";

const PRUNE_MS = 10 * 60_000;

const TOOK_OVER = "took over a turn whose server went silent";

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
  /** Once it aborts, no timer sweeps: the process might be frozen with a step that it just took over. */
  staysUp: AbortSignal;
}

interface Chore {
  everyMs: number;
  /** By the wall clock, which unlike the process's own goes on while it is frozen. */
  lastStartedAt: number;
  work(): Promise<void>;
}

/** Takes over the steps of servers that died, ends turns that waited too long, and prunes old data. */
export class Sweeper {
  readonly #dependencies: SweeperDependencies;
  readonly #runner: Runner;
  readonly #closing = new AbortController();
  readonly #chores: Chore[];
  readonly #loops: Promise<void>[];

  constructor(dependencies: SweeperDependencies, runner: Runner) {
    const { limits, retentionMs } = dependencies;
    this.#dependencies = dependencies;
    this.#runner = runner;
    const sweepMs = Math.min(1_000, limits.leaseMs / 4);
    const pruneMs = Math.min(PRUNE_MS, retentionMs ?? PRUNE_MS);
    // Apart, so that a long deletion delays no takeover.
    this.#chores = [
      { everyMs: sweepMs, lastStartedAt: 0, work: () => this.#recoverAll() },
      { everyMs: pruneMs, lastStartedAt: 0, work: () => this.#prune() },
    ];
    this.#loops = this.#chores.map((chore) => this.#repeat(chore, sweepMs));
  }

  /** Does every chore now, and rejects if the database is away. */
  async sweep(): Promise<void> {
    await Promise.all(this.#chores.map((chore) => this.#do(chore)));
  }

  /** Does the chores whose time has come, in place of timers. It never rejects. */
  async sweepIfDue(): Promise<void> {
    const isDue = ({ everyMs, lastStartedAt }: Chore): boolean =>
      Math.abs(Date.now() - lastStartedAt) >= everyMs;
    await Promise.allSettled(this.#chores.filter(isDue).map((chore) => this.#do(chore)));
  }

  /** Takes over or ends the turn if it is overdue. */
  async recover({ turn: overdueTurn, overdue }: StoredTurn): Promise<void> {
    const { writer, limits, logger } = this.#dependencies;
    // A step of our own may be overdue after the database was away, and renews its lease by itself.
    if (!overdue || this.#runner.has(overdueTurn) || this.#closing.signal.aborted) return;
    const { turn, leased } = await writer.change(overdueTurn, (current: Turn) => {
      if (current.lease !== overdueTurn.lease || current.status !== overdueTurn.status)
        return current;
      if (current.status === "WAITING") return end(current, "CANCELED");
      return current.takeovers < limits.takeovers
        ? takeOver(current)
        : end(current, "ERROR", { error: ABANDONED });
    });
    if (!leased) return;
    logger.warn({ turnId: turn.id, takeovers: turn.takeovers }, TOOK_OVER);
    this.#runner.start(turn);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#loops);
  }

  async #repeat(chore: Chore, firstMs: number): Promise<void> {
    const signal = AbortSignal.any([this.#closing.signal, this.#dependencies.staysUp]);
    for (let ms = firstMs; ; ms = chore.everyMs) {
      await setTimeout(ms, undefined, { signal, ref: false }).catch(() => {});
      if (signal.aborted) return;
      // The store logs its own failures, and the next round tries again.
      await unlessAborted(this.#do(chore), signal).catch(() => {});
    }
  }

  #do(chore: Chore): Promise<void> {
    chore.lastStartedAt = Date.now();
    return outsideRequests(chore.work);
  }

  /** The store lists only so many at a time, so this asks until it finds none that it hasn't seen. */
  async #recoverAll(): Promise<void> {
    const { store, writer } = this.#dependencies;
    const seen = new Set<string>();
    for (;;) {
      const turnIds = (await store.overdueTurnIds()).filter((id) => !seen.has(id));
      if (turnIds.length === 0) return;
      for (const turnId of turnIds) {
        seen.add(turnId);
        const stored = await writer.read(turnId);
        if (stored) await this.recover(stored);
      }
    }
  }

  async #prune(): Promise<void> {
    const { store, limits, retentionMs } = this.#dependencies;
    await store.pullBackTimes(limits);
    await store.prune(retentionMs);
  }
}
