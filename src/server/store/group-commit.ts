import { setImmediate } from "node:timers/promises";
import { defer } from "../../base/waiting.js";
import type { Durability, Work } from "./database.js";

/** Runs `work` in a transaction, and commits it. */
type Commit = (work: Work<void>, durability: Durability) => Promise<void>;

interface Write {
  work: Work<unknown>;
  durability: Durability;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Gives the writes of one round of the event loop a single transaction, since SQLite's commit costs
 * far more than its statements. No write resolves, and nobody can read it, before that commit is done.
 */
export class GroupCommit {
  readonly #commit: Commit;
  #next: { writes: Write[]; done: Promise<void> } | undefined;

  constructor(commit: Commit) {
    this.#commit = commit;
  }

  add<Result>(work: Work<Result>, durability: Durability = "synced"): Promise<Result> {
    const { promise, resolve, reject } = defer<Result>();
    if (!this.#next) {
      const writes: Write[] = [];
      const done = setImmediate().then(() => {
        this.#next = undefined;
        return this.#run(writes);
      });
      this.#next = { writes, done };
    }
    this.#next.writes.push({ work, durability, resolve, reject });
    return promise;
  }

  /** Resolves once no write is waiting for its group to begin. */
  async flush(): Promise<void> {
    await this.#next?.done;
  }

  /**
   * A write that throws fails alone: the transaction is rolled back, and the others run again. If the
   * commit fails, each write gets one of its own, since a full disk may still take the small ones.
   */
  async #run(writes: Write[]): Promise<void> {
    const isSynced = writes.some(({ durability }) => durability === "synced");
    const results: unknown[] = [];
    let running: Write | undefined;
    const runAll: Work<void> = async (transaction) => {
      for (running of writes) results.push(await running.work(transaction));
      running = undefined;
    };
    try {
      await this.#commit(runAll, isSynced ? "synced" : "unsynced");
      for (const [index, write] of writes.entries()) write.resolve(results[index]);
    } catch (error) {
      const hasCommitFailed = results.length === writes.length;
      if (hasCommitFailed && writes.length > 1) {
        for (const write of writes) await this.#run([write]);
        return;
      }
      // With none running, the transaction couldn't begin, or its only write couldn't be committed.
      const failed = running ? [running] : writes;
      for (const write of failed) write.reject(error);
      const others = writes.filter((write) => !failed.includes(write));
      if (others.length > 0) await this.#run(others);
    }
  }
}
