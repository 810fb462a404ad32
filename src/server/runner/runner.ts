import { pause } from "../../base/waiting.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Services } from "../engine/services.js";
import { runAgentLoop } from "../loop/agent-loop.js";
import { LeasedTurn } from "../loop/leased-turn.js";
import type { Checkpoint, StoredTurn } from "../turn/store.js";
import { traceRun } from "../turn/telemetry.js";
import type { Turn } from "../turn/turn.js";

/** How far the text that another server can show lags behind. */
const CHECKPOINT_MS = 400;

interface Entry {
  run: LeasedTurn;
  done: Promise<void>;
  /** The length of the draft at the last checkpoint, and when that was. */
  saved: { length: number; at: number };
}

/** The turns that this server is advancing. One timer saves their text and renews their leases. */
export class Runner {
  readonly #services: Services;
  readonly #entries = new Map<string, Entry>();
  #timer: NodeJS.Timeout | undefined;
  #saving: Promise<void> | undefined;
  #closed = false;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Call it only with the turn that a won transition to a new lease returned. */
  start(turn: Turn): void {
    if (this.#closed) return;
    const { log, limits } = this.#services;
    const run = new LeasedTurn(turn, log);
    const done = traceRun(turn, () => runAgentLoop(run, this.#services)).finally(() => {
      run.end();
      if (this.#entries.get(turn.id)?.run === run) this.#entries.delete(turn.id);
      if (this.#entries.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    });
    this.#entries.set(turn.id, { run, done, saved: { length: 0, at: performance.now() } });
    this.#timer ??= setInterval(
      () => {
        this.#saving ??= outsideRequests(() => this.#checkpoint()).finally(() => {
          this.#saving = undefined;
        });
      },
      Math.min(CHECKPOINT_MS, limits.leaseMs / 4),
    );
  }

  /** The turn as it stands, if it is being advanced here. */
  current(turnId: string): Turn | undefined {
    const run = this.#entries.get(turnId)?.run;
    return run?.signal.aborted ? undefined : run?.turn;
  }

  has(turn: Turn): boolean {
    const run = this.#entries.get(turn.id)?.run;
    return run?.lease === turn.lease && !run.signal.aborted;
  }

  /** The unfinished text of the turn's current attempt, from memory if it runs here. */
  draftOf({ turn, draft }: Pick<StoredTurn, "turn" | "draft">): string {
    const run = this.#entries.get(turn.id)?.run;
    return run?.turn.attempt === turn.attempt && run.lease === turn.lease ? run.draft : draft;
  }

  /** Lets the steps finish for a while, and then frees the rest for another server to take at once. */
  async close(): Promise<void> {
    const { store, limits } = this.#services;
    const allDone = (): Promise<unknown> =>
      Promise.all(Array.from(this.#entries.values(), ({ done }) => done));
    const patience = new AbortController();
    await Promise.race([allDone(), pause(limits.shutdownMs, patience.signal)]);
    patience.abort();

    this.#closed = true;
    const unfinished = Array.from(this.#entries.values(), ({ run }) => run);
    for (const run of unfinished) run.end();
    await allDone();
    await this.#saving;
    if (unfinished.length > 0)
      await store.checkpoint(unfinished.map(toCheckpoint), -1).catch(() => {});
  }

  async #checkpoint(): Promise<void> {
    const { store, limits } = this.#services;
    const now = performance.now();
    const due = [...this.#entries.values()].filter(
      ({ run, saved }) => run.draft.length !== saved.length || now - saved.at >= limits.leaseMs / 4,
    );
    if (due.length === 0) return;
    for (const entry of due) entry.saved = { length: entry.run.draft.length, at: now };
    // A failure needs no handling: the next tick tries again, and the lease covers the gap.
    const lost = await store
      .checkpoint(
        due.map(({ run }) => toCheckpoint(run)),
        limits.leaseMs,
      )
      .catch(() => []);
    for (const turnId of lost) this.#entries.get(turnId)?.run.refresh();
  }
}

function toCheckpoint({ turn, lease, draft }: LeasedTurn): Checkpoint {
  return { turnId: turn.id, lease, attempt: turn.attempt, draft };
}
