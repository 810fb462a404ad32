import { childController } from "../../base/waiting.js";
import { DEFAULT_SEND_MS } from "../options.js";
import type { Part } from "../part.js";
import type { Services } from "../services.js";
import { isSameEntry, Outbox } from "../tab/outbox.js";
import { toFailure } from "../turn/failure.js";
import { finish, giveUp, handOver, leaveQueue, takeOver } from "../turn/transitions.js";
import { isOwn, newRecord, type OutboxEntry, type TurnRecord } from "../turn/turn-record.js";

export interface OwnTurnHooks {
  /** This page has taken the turn as far as it goes. */
  onFinished(turn: TurnRecord): void;
  /** A turn from the outbox has turned out to be another tab's. */
  onConceded(turn: TurnRecord): void;
}

/**
 * This tab's unfinished turns, for as long as one page has them. Those of a conversation run one
 * after another, and conversations run side by side. Each change is in the outbox at once.
 */
export class OwnTurns {
  readonly #services: Services;
  readonly #hooks: OwnTurnHooks;
  readonly #outbox: Outbox;
  readonly #closed = new AbortController();

  constructor(services: Services, hooks: OwnTurnHooks) {
    this.#services = services;
    this.#hooks = hooks;
    this.#outbox = new Outbox(services.memory);
  }

  /** Takes up what the tab's last page left. Nothing of that is sent before `ready`. */
  open(ready: Promise<void>): void {
    this.inherit(this.#outbox.read(), ready);
    this.#services.turns.subscribe(
      (before, after) => this.#save(before, after),
      this.#closed.signal,
    );
  }

  inherit(entries: OutboxEntry[], ready: Promise<void>): void {
    for (const entry of entries) {
      const queued = this.#isBusy(entry.conversationId);
      const createdAt = new Date().toISOString();
      this.#services.turns.add(newRecord({ ...entry, role: "deciding", queued }, createdAt));
      void this.#run(entry.turnId, ready);
    }
  }

  /** Acts on a turn of the store from now on, after the change that says what is to be done. */
  take(turnId: string, change: (turn: TurnRecord) => TurnRecord = (turn) => turn): void {
    this.#services.turns.change(turnId, (turn) => ({
      ...takeOver(change(turn), this.#services.handover.latestVersion(turnId) ?? 0),
      queued: this.#isBusy(turn.conversationId),
    }));
    void this.#run(turnId);
  }

  /** Resolves once this page is done with the turn, for whatever reason. */
  async untilFinished(turnId: string): Promise<void> {
    const { turns } = this.#services;
    await turns.until(() => !turns.isOwn(turnId), this.#closed.signal).catch(() => {});
  }

  /** Ends all work at once, and leaves the outbox to the tab's next page. Returns what it left there. */
  close(): TurnRecord[] {
    const { turns } = this.#services;
    const interruptScripts =
      this.#services.parts.scripts.loaded?.interruptScripts ?? ((turn) => turn);
    for (const { turnId, role } of this.#closed.signal.aborted ? [] : turns.own) {
      if (role === "acting") turns.change(turnId, (turn) => handOver(interruptScripts(turn)));
    }
    const left = turns.own;
    this.#closed.abort();
    return left;
  }

  /** As `close`, but nothing is left for another page. */
  discard(): TurnRecord[] {
    const left = this.close();
    this.#outbox.write([]);
    return left;
  }

  #isBusy(conversationId: string): boolean {
    return this.#services.turns.own.some((turn) => turn.conversationId === conversationId);
  }

  #save(before: TurnRecord | undefined, after: TurnRecord | undefined): void {
    const { turns } = this.#services;
    const concernsOutbox = (before && isOwn(before)) || (after && isOwn(after));
    const isSame = before && after && before.role === after.role && isSameEntry(before, after);
    if (!concernsOutbox || isSame) return;
    const latest = (turn: TurnRecord): TurnRecord =>
      turn.role === "deciding" ? this.#outbox.catchUp(turn) : turn;
    this.#outbox.write(turns.own.map(latest));
    const wasOrIsActing = before?.role === "acting" || after?.role === "acting";
    if (after && wasOrIsActing && after.version !== before?.version)
      this.#services.handover.publish(after);
  }

  /** The whole life of one turn in this page. */
  async #run(turnId: string, ready?: Promise<void>): Promise<void> {
    const { turns, parts } = this.#services;
    const hold = childController(this.#closed.signal);
    const { signal } = hold;
    const current = (): TurnRecord => {
      signal.throwIfAborted();
      return turns.get(turnId) as TurnRecord;
    };
    const isFirst = (): boolean => {
      const { conversationId } = turns.get(turnId) ?? {};
      return turns.inConversation(conversationId).find(isOwn)?.turnId === turnId;
    };

    try {
      if (current().role === "deciding") {
        const { inheritTurn } = await this.#load(parts.otherTabs, current, signal);
        if (!(await inheritTurn(this.#services, current, signal)))
          return this.#hooks.onConceded(current());
      }
      this.#services.handover.hold(turnId, signal);
      await ready;
      await turns.until(isFirst, signal);
      turns.change(current().turnId, leaveQueue);
      const runtime = await this.#load(parts.runtime, current, signal);
      await runtime.driveTurn(current(), this.#services, signal);
    } catch (error) {
      if (!signal.aborted) turns.change(turnId, (turn) => giveUp(turn, toFailure(error)));
    } finally {
      hold.abort();
      hold.release();
    }
    if (this.#closed.signal.aborted) return;
    turns.change(turnId, finish);
    this.#hooks.onFinished(turns.get(turnId) as TurnRecord);
  }

  #load<Code>(part: Part<Code>, current: () => TurnRecord, signal: AbortSignal): Promise<Code> {
    const { connectivity, options } = this.#services;
    const deadline = Date.now() + (options.limits?.sendMs ?? DEFAULT_SEND_MS);
    return connectivity.persist(() => part.loadFor(this.#services), {
      signal,
      mayRepeat: () => !current().unsent || Date.now() < deadline,
    });
  }
}
