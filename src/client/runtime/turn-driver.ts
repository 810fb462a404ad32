import { AgentError } from "../../protocol/errors.js";
import type { TurnEvent, TurnRequest, WireTurn } from "../../protocol/wire.js";
import { backOff, sendDeadline } from "../backoff.js";
import { Journal } from "../calls/journal.js";
import type { FunctionResult } from "../events.js";
import type { OutboxEntry } from "../outbox.js";
import type { Services } from "../services.js";
import { isTransient } from "../transport.js";
import type { TurnJob } from "../turn-job.js";
import type { TurnState } from "../turn-state.js";
import { describePage } from "./describe-page.js";
import { resultEvent } from "./invoke.js";
import { readEvents } from "./read-events.js";
import { runStep } from "./run-step.js";

/** Takes one turn to its end: sends what the outbox holds, reads the stream, has the calls run. */
export class TurnDriver {
  readonly entry: OutboxEntry;
  readonly turn: TurnState;
  readonly services: Services;
  /** Aborts when the page goes away, after which nothing may be written or sent. */
  readonly life: AbortSignal;
  /** Aborts on a stop too. */
  readonly signal: AbortSignal;
  /** Writes the entry to the outbox. */
  readonly save: () => void;
  /** Results to announce once the server has them, by call id. */
  readonly unannounced = new Map<string, FunctionResult>();
  journal = Journal.inMemory();
  readonly #job: TurnJob;
  readonly #onAccepted: () => void;
  #told = "";
  #warnings = 0;

  constructor(job: TurnJob, services: Services, onAccepted: () => void) {
    this.entry = job.entry;
    this.turn = job.turn;
    this.life = job.life.signal;
    this.signal = job.work.signal;
    this.save = job.save;
    this.services = services;
    this.#job = job;
    this.#onAccepted = onAccepted;
  }

  /** Resolves when the turn has ended on the server, and rejects when it can't be taken there. */
  async run(): Promise<void> {
    const { entry, turn, services, signal } = this;
    const { serverKey } = services.memory;
    services.lifecycle.watchUnload(signal);
    this.#job.recheck = () => void (turn.wire && this.confirm().catch(() => {}));
    try {
      this.journal = await Journal.open(serverKey, entry.turnId);
      for (;;) {
        await this.#persist(() => this.#exchange(), signal);
        if (turn.hasEnded) break;
        await runStep(this);
      }
    } catch (error) {
      this.life.throwIfAborted();
      if (!signal.aborted) {
        // The server shouldn't be left waiting for a page that has given up.
        if (!entry.unsent) await this.#sendStop().catch(() => {});
        throw error;
      }
      if (!turn.hasEnded) this.#apply(await this.#persist(() => this.#sendStop(), this.life));
    } finally {
      this.#job.work.abort();
      // After a navigation, the next page announces what is left.
      if (!this.life.aborted) this.#announce(true);
      // A turn that may still be open keeps its journal, in case it is taken up again.
      if (turn.hasEnded) Journal.discard(serverKey, [turn.id]);
    }
  }

  /** Asks whether the turn still stands, as another tab may have stopped it. */
  async confirm(): Promise<void> {
    const { turn, services, signal } = this;
    const [latest] = await this.#persist(
      () => services.transport.turns(turn.conversationId, turn.wire?.position, signal),
      signal,
    ).catch((error) => {
      if (error?.statusCode === 404) this.#job.stop();
      throw error;
    });
    if (latest?.id === turn.id) this.#apply({ type: "turn", turn: latest });
    if (turn.hasEnded) this.#job.work.abort();
  }

  /** Fetches a lazy chunk. While the server can't be reached either, that only means waiting. */
  async load<Module>(load: () => Promise<Module>): Promise<Module> {
    for (let failures = 0; ; failures++) {
      try {
        return await load();
      } catch (cause) {
        const message = "A part of Pagehand didn't load. Reload the page.";
        if (failures > 3)
          throw new AgentError({ type: "api_error", code: "load_failed", message, cause });
        await backOff(failures, this.signal);
        await this.confirm();
      }
    }
  }

  /** Repeats a request until it gets an answer that isn't "try again". */
  async #persist<Reply>(request: () => Promise<Reply>, signal: AbortSignal): Promise<Reply> {
    const deadline = sendDeadline(this.services.options);
    for (let failures = 0; ; failures++) {
      const before = [this.turn.wire, this.#told];
      try {
        signal.throwIfAborted();
        return await request();
      } catch (error) {
        const { unsent } = this.entry;
        const { code, message, statusCode, retryAfter = 0 } = error as AgentError;
        const mayPass =
          isTransient(error) || code === "turn_running" || (statusCode === 429 && !unsent);
        if (signal.aborted || !mayPass || (unsent && Date.now() > deadline)) throw error;
        // A wrong address looks the same as being offline, and would be two minutes of silence.
        if (unsent && !failures && code === "unreachable") this.services.warn(code, message);
        if (before[0] !== this.turn.wire || before[1] !== this.#told) failures = 0;
        await backOff(failures, signal, retryAfter * 1000);
      }
    }
  }

  async #exchange(): Promise<void> {
    const { entry, turn, signal } = this;
    const { lifecycle, memory, transport, options } = this.services;
    await lifecycle.staying(signal);
    const { catalog, locale, ...page } = await describePage(this.services);
    const known = memory.catalogKeys.includes(page.catalogKey);
    const others = (): string[] => memory.catalogKeys.filter((key) => key !== page.catalogKey);
    const body: TurnRequest = {
      ...this.#news(),
      approved: entry.approved,
      page: {
        ...page,
        journal: this.journal.id,
        catalog: known ? undefined : catalog,
        locale: entry.unsent && locale,
        reviewsCalls: options.approvalPolicy && true,
      },
    };

    let answered = false;
    const onEvent = (event: TurnEvent): void => {
      if (!answered && !known) memory.catalogKeys = [...others(), page.catalogKey];
      if (entry.unsent) this.#onAccepted();
      answered = true;
      this.#apply(event);
    };
    const isWhole = (): boolean => turn.wire?.status !== "RUNNING";
    try {
      this.#job.requests++;
      await readEvents(transport, { path: "/turn", body, signal, onEvent, isWhole });
    } catch (error) {
      if (!known || (error as AgentError).code !== "catalog_missing") throw error;
      memory.catalogKeys = others();
      await this.#exchange();
    }
  }

  async #sendStop(): Promise<TurnEvent> {
    const request = { method: "POST", body: this.#news(), signal: this.life } as const;
    return {
      type: "turn",
      ...(await this.services.transport.json<{ turn: WireTurn }>("/stop", request)),
    };
  }

  #news(): TurnRequest {
    const { conversationId, turnId, text, unsent, results } = this.entry;
    const message = unsent && { text, ...unsent };
    return { conversationId, turnId, message, results, from: this.turn.settledSteps };
  }

  #apply(event: TurnEvent): void {
    const { entry, turn } = this;
    const { events, warn } = this.services;
    turn.apply(event);
    if (event.type === "turn") {
      entry.unsent = undefined;
      this.#announce(false);
      this.save();
      for (const { code, message } of event.turn.warnings.slice(this.#warnings))
        warn(code, message);
      this.#warnings = Math.max(this.#warnings, event.turn.warnings.length);
    }

    const { content } = turn;
    const ids = { messageId: turn.id, conversationId: turn.conversationId };
    const told = this.#told;
    this.#told = content;
    if (!content.startsWith(told)) events.emit("message:reset", { ...ids, content });
    else if (content !== told)
      events.emit("message:chunk", { ...ids, content: content.slice(told.length) });
  }

  /** Drops what the server has acknowledged from the outbox. At the end, announces the rest too. */
  #announce(atEnd: boolean): void {
    const { entry } = this;
    for (const call of this.turn.steps.flatMap(({ calls }) => calls)) {
      if (call.state !== "awaiting-approval")
        entry.approved = entry.approved.filter((id) => id !== call.id);
      if (call.state !== "finished" && !atEnd) continue;
      const inherited = !atEnd && call.name !== "script" && entry.results[call.id];
      const announcement =
        this.unannounced.get(call.id) ?? (inherited && resultEvent(call.id, call.name, inherited));
      this.unannounced.delete(call.id);
      if (!atEnd) delete entry.results[call.id];
      if (announcement) this.services.events.emit("function:result", announcement);
    }
  }
}
