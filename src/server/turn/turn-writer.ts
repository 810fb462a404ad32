import type { AgentError } from "../../protocol/errors.js";
import { hasEnded } from "../../protocol/wire.js";
import { conflict, notFound } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import { noteCallTimes } from "./call-times.js";
import type { Store, StoredTurn, TurnVersion } from "./store.js";
import { reportChange } from "./telemetry.js";
import type { Transition } from "./transitions.js";
import type { Turn, User } from "./turn.js";
import { noteUserWaits } from "./user-waits.js";

/** `text`: a step on this server wrote more. `hint`: the stored turn may have changed. */
export type News = { type: "turn"; turn: Turn } | { type: "text" } | { type: "hint" };

export interface Change {
  turn: Turn;
  /** This change gave the turn a new lease, so its maker must now run it. */
  leased: boolean;
}

/** Hears of each ending that this server stores. Only one server's write of it can succeed. */
export interface EndListener {
  /** An ended turn no longer has its user. Never throws. */
  notify(turn: Turn, user: User | undefined): void;
  /** Resolves once it has dealt with the endings so far. */
  settled(): Promise<void>;
}

export interface WriterDependencies {
  store: Pick<
    Store,
    "getTurn" | "insertTurn" | "replaceTurns" | "updateTurn" | "reopenTurn" | "onChange"
  >;
  limits: Pick<Limits, "leaseMs" | "waitingMs">;
  logger: Logger;
  endListener?: EndListener;
}

export function nothingToRetry(): AgentError {
  return conflict("nothing_to_retry", "The conversation has gone on since this answer failed.");
}

/** Adds what a pure transition can't know. */
function stamped(changed: Turn, before?: Turn): Turn {
  const now = Date.now();
  const turn = noteUserWaits(noteCallTimes(changed, now), before, now);
  const revision = before ? before.revision + 1 : 0;
  // Writing the answer again, perhaps days later, doesn't change how long the user waited for it.
  if (turn.status === before?.status || turn.regeneration) return { ...turn, revision };
  return { ...turn, revision, endedAt: hasEnded(turn.status) ? now : undefined };
}

/** Makes each transition one conditional write, and tells this process's listeners of it. */
export class TurnWriter {
  readonly #options: WriterDependencies;
  readonly #listeners = new Map<string, Set<(news: News) => void>>();

  constructor(options: WriterDependencies) {
    this.#options = options;
    options.store.onChange((turnId) => this.publish(turnId, { type: "hint" }));
  }

  read(turnId: string): Promise<StoredTurn | undefined> {
    return this.#options.store.getTurn(turnId);
  }

  /**
   * Stores a new turn after the transition `first`, in place of any that are `replaced`. Undefined
   * if another request got there first.
   */
  async insert(
    fresh: Turn,
    first: Transition,
    replaced?: TurnVersion[],
  ): Promise<Turn | undefined> {
    const { store } = this.#options;
    const turn = stamped(first(fresh));
    const inserted = replaced
      ? await store.replaceTurns(turn, this.#dueIn(turn), replaced)
      : await store.insertTurn(turn, this.#dueIn(turn));
    if (!inserted) return undefined;
    reportChange(undefined, turn, this.#options.logger);
    this.#notifyIfEnded(fresh, turn);
    return turn;
  }

  /** Applies the transition to `known`, or to the latest revision if another write came between. */
  async change(known: Turn, transition: Transition): Promise<Change> {
    for (let current = known; ; ) {
      const changed = transition(current);
      if (changed === current) return { turn: current, leased: false };
      const turn = stamped(changed, current);
      const leased = turn.status === "RUNNING" && turn.lease !== current.lease;
      const dueIn = leased || turn.status !== current.status ? this.#dueIn(turn) : undefined;
      if (await this.#options.store.updateTurn(turn, dueIn)) {
        reportChange(current, turn, this.#options.logger);
        this.#notifyIfEnded(current, turn);
        this.publish(turn.id, { type: "turn", turn });
        return { turn, leased };
      }
      const latest = await this.read(known.id);
      if (!latest) throw notFound("conversation");
      current = latest.turn;
    }
  }

  /** `change` for a transition that takes an ended turn up again, as only the latest turn may be. */
  async reopen(
    known: Turn,
    transition: Transition,
    tooLate: () => AgentError = nothingToRetry,
  ): Promise<Change> {
    const changed = transition(known);
    if (changed === known) return { turn: known, leased: false };
    const turn = stamped({ ...changed, usageAtReopening: known.usage }, known);
    if (await this.#options.store.reopenTurn(turn, this.#dueIn(turn))) {
      this.publish(turn.id, { type: "turn", turn });
      return { turn, leased: true };
    }
    const latest = await this.read(known.id);
    if (!latest) throw notFound("conversation");
    if (latest.turn.revision === known.revision) throw tooLate();
    return this.reopen(latest.turn, transition, tooLate);
  }

  subscribe(turnId: string, listener: (news: News) => void): () => void {
    const listeners = this.#listeners.get(turnId) ?? new Set();
    this.#listeners.set(turnId, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(turnId);
    };
  }

  publish(turnId: string, news: News): void {
    for (const listener of this.#listeners.get(turnId) ?? []) listener(news);
  }

  #notifyIfEnded(before: Turn, turn: Turn): void {
    if (hasEnded(turn.status) && !hasEnded(before.status))
      this.#options.endListener?.notify(turn, before.user);
  }

  #dueIn({ status }: Turn): number | null {
    const { leaseMs, waitingMs } = this.#options.limits;
    if (status === "RUNNING") return leaseMs;
    return status === "WAITING" ? waitingMs : null;
  }
}
