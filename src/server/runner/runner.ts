import { pause } from "../../base/waiting.js";
import type { Limits } from "../base/limits.js";
import { outsideRequests } from "../base/outside-requests.js";
import { LeasedTurn } from "../loop/leased-turn.js";
import type { StepPreview } from "../loop/step-preview.js";
import type { Checkpoint, Store, StoredTurn } from "../turn/store.js";
import { traceRun } from "../turn/telemetry.js";
import type { Turn } from "../turn/turn.js";
import type { TurnWriter } from "../turn/turn-writer.js";

/** How far the text that another server can show lags behind. */
const CHECKPOINT_MS = 400;

export interface RunnerDependencies {
  store: Pick<Store, "checkpoint">;
  writer: TurnWriter;
  limits: Pick<Limits, "leaseMs" | "shutdownMs">;
  /** Takes a turn as far as it goes without its page. Never rejects. */
  advance(leased: LeasedTurn): Promise<void>;
}

interface Entry {
  leased: LeasedTurn;
  done: Promise<void>;
  /** The length of the draft at the last checkpoint, and when that was. */
  saved: { length: number; at: number };
}

/** The turns that this server is advancing. One timer saves their text and renews their leases. */
export class Runner {
  readonly #dependencies: RunnerDependencies;
  readonly #entries = new Map<string, Entry>();
  #timer: NodeJS.Timeout | undefined;
  #saving: Promise<void> | undefined;
  #closed = false;

  constructor(dependencies: RunnerDependencies) {
    this.#dependencies = dependencies;
  }

  /** Call it only with the turn that a won transition to a new lease returned. */
  start(turn: Turn): void {
    if (this.#closed) return;
    const { writer, limits, advance } = this.#dependencies;
    const leased = new LeasedTurn(turn, writer);
    const done = traceRun(turn, () => advance(leased)).finally(() => {
      leased.end();
      if (this.#entries.get(turn.id)?.leased === leased) this.#entries.delete(turn.id);
      if (this.#entries.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    });
    this.#entries.set(turn.id, { leased, done, saved: { length: 0, at: performance.now() } });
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
    const leased = this.#entries.get(turnId)?.leased;
    return leased?.signal.aborted ? undefined : leased?.turn;
  }

  has(turn: Turn): boolean {
    const leased = this.#entries.get(turn.id)?.leased;
    return leased?.lease === turn.lease && !leased.signal.aborted;
  }

  /** The unfinished text of the turn's current attempt, from memory if it runs here. */
  draftOf({ turn, draft }: Pick<StoredTurn, "turn" | "draft">): string {
    return this.#writing(turn)?.draft ?? draft;
  }

  /** The reasoning and the calls of the turn's current attempt. Only the server that runs it has them. */
  previewOf(turn: Turn): StepPreview | undefined {
    return this.#writing(turn)?.preview;
  }

  /** Resolves once the turns that are being advanced now wait for their pages or have ended. */
  async settled(): Promise<void> {
    await Promise.all(Array.from(this.#entries.values(), ({ done }) => done));
    await this.#saving;
  }

  /** Lets the steps finish for a while, and then frees the rest for another server to take at once. */
  async close(): Promise<void> {
    const { store, limits } = this.#dependencies;
    const patience = new AbortController();
    await Promise.race([this.settled(), pause(limits.shutdownMs, patience.signal)]);
    patience.abort();

    this.#closed = true;
    const unfinished = Array.from(this.#entries.values(), ({ leased }) => leased);
    for (const leased of unfinished) leased.end();
    await this.settled();
    if (unfinished.length > 0)
      await store.checkpoint(unfinished.map(toCheckpoint), -1).catch(() => {});
  }

  #writing({ id, attempt, lease }: Turn): LeasedTurn | undefined {
    const leased = this.#entries.get(id)?.leased;
    return leased?.turn.attempt === attempt && leased.lease === lease ? leased : undefined;
  }

  async #checkpoint(): Promise<void> {
    const { store, limits } = this.#dependencies;
    const now = performance.now();
    const due = [...this.#entries.values()].filter(
      ({ leased, saved }) =>
        leased.draft.length !== saved.length || now - saved.at >= limits.leaseMs / 4,
    );
    if (due.length === 0) return;
    for (const entry of due) entry.saved = { length: entry.leased.draft.length, at: now };
    // A failure needs no handling: the next tick tries again, and the lease covers the gap.
    const lost = await store
      .checkpoint(
        due.map(({ leased }) => toCheckpoint(leased)),
        limits.leaseMs,
      )
      .catch(() => []);
    for (const turnId of lost) this.#entries.get(turnId)?.leased.refresh();
  }
}

function toCheckpoint({ turn, lease, draft }: LeasedTurn): Checkpoint {
  return { turnId: turn.id, lease, attempt: turn.attempt, draft };
}
