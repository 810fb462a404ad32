import { AgentError } from "../protocol/errors.js";
import { childController } from "../protocol/waiting.js";
import type { TurnEvent, TurnRequest, WireTurn } from "../protocol/wire.js";
import { backOff } from "./backoff.js";
import { type FunctionResult, resultEvent } from "./events.js";
import { Journal } from "./journal.js";
import type { OutboxEntry } from "./outbox.js";
import type { Services } from "./services.js";
import { isTransient } from "./transport.js";
import type { TurnState } from "./turn-state.js";

const SEND_MS = 120_000;

/** The code that runs calls is fetched while the model thinks, not with the page. */
export function loadCalls(): Promise<typeof import("./calls/index.js")> {
  return import("./calls/index.js");
}

/** Takes one turn to its end: sends what the outbox holds, reads the stream, has the calls run. */
export class TurnDriver {
  readonly entry: OutboxEntry;
  readonly turn: TurnState;
  readonly services: Services;
  /** Aborts when the page goes away, after which nothing may be written or sent. */
  readonly life: AbortSignal;
  /** Writes the entry to the outbox. */
  readonly save: () => void;
  /** Results to announce once the server has them, by call id. */
  readonly unannounced = new Map<string, FunctionResult>();
  journal = Journal.inMemory();
  requests = 0;
  readonly #work: AbortController & { release(): void };
  #told = "";
  #warnings = 0;

  constructor(
    entry: OutboxEntry,
    turn: TurnState,
    services: Services,
    life: AbortSignal,
    save: () => void,
  ) {
    this.entry = entry;
    this.turn = turn;
    this.services = services;
    this.life = life;
    this.save = save;
    this.#work = childController(life);
  }

  /** Aborts on a stop too. */
  get signal(): AbortSignal {
    return this.#work.signal;
  }

  stop(): void {
    this.entry.stop = true;
    this.save();
    this.turn.setLocal("CANCELED");
    this.#work.abort();
  }

  /** Resolves when the turn has ended on the server, and rejects when it can't be taken there. */
  async run(onAccepted: () => void): Promise<void> {
    const { entry, turn, services, signal } = this;
    if (entry.stop) this.stop();
    else turn.setLocal();
    services.lifecycle.watchUnload(signal);
    try {
      this.journal = await Journal.open(services.memory.serverKey, entry.turnId);
      for (;;) {
        await this.#persist(() => this.#exchange(onAccepted), signal);
        if (turn.hasEnded) break;
        await (await this.load(loadCalls)).runStep(this);
      }
    } catch (error) {
      this.life.throwIfAborted();
      if (signal.aborted && !turn.hasEnded) await this.#persist(() => this.#sendStop(), this.life);
      else if (!signal.aborted) {
        // The server shouldn't be left waiting for a page that has given up.
        if (!entry.unsent) await this.#sendStop(false).catch(() => {});
        throw error;
      }
    } finally {
      this.#work.abort();
      this.#work.release();
      this.#announce(true);
    }
  }

  /** Asks whether the turn still stands, as another tab may have stopped it. */
  async confirm(): Promise<void> {
    const { turn, services, signal } = this;
    const [latest] = await this.#persist(
      () => services.transport.turns(turn.conversationId, turn.wire?.position, signal),
      signal,
    ).catch((error) => {
      if (error?.statusCode === 404) this.stop();
      throw error;
    });
    if (latest?.id === turn.id) this.#apply({ type: "turn", turn: latest });
    if (turn.hasEnded) this.#work.abort();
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
    const deadline = Date.now() + (this.services.options.limits?.sendMs ?? SEND_MS);
    for (let failures = 0; ; failures++) {
      const before = [this.turn.wire, this.#told];
      try {
        signal.throwIfAborted();
        return await request();
      } catch (error) {
        const { unsent } = this.entry;
        const { code, statusCode, retryAfter = 0 } = error as AgentError;
        const mayPass =
          isTransient(error) || code === "turn_running" || (statusCode === 429 && !unsent);
        if (signal.aborted || !mayPass || (unsent && Date.now() > deadline)) throw error;
        if (before[0] !== this.turn.wire || before[1] !== this.#told) failures = 0;
        await backOff(failures, signal, retryAfter * 1000);
      }
    }
  }

  async #exchange(onAccepted: () => void): Promise<void> {
    const { entry, turn, signal } = this;
    const { lifecycle, offer, memory, transport, options } = this.services;
    await lifecycle.staying(signal);
    const { catalog, locale, ...page } = await offer.read();
    const known = memory.catalogKeys.includes(page.catalogKey);
    const others = (): string[] => memory.catalogKeys.filter((key) => key !== page.catalogKey);
    const request: TurnRequest = {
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
      if (!answered) {
        answered = true;
        if (!known) memory.catalogKeys = [...others(), page.catalogKey];
        if (entry.unsent) onAccepted();
        if (catalog?.functions.length) loadCalls().catch(() => {});
      }
      this.#apply(event);
    };
    try {
      this.requests++;
      await transport.stream(
        "/turn",
        request,
        signal,
        onEvent,
        () => turn.wire?.status !== "RUNNING",
      );
    } catch (error) {
      if (!known || (error as AgentError).code !== "catalog_missing") throw error;
      memory.catalogKeys = others();
      await this.#exchange(onAccepted);
    }
  }

  async #sendStop(show = true): Promise<void> {
    const { turn } = await this.services.transport.json<{ turn: WireTurn }>("/stop", {
      method: "POST",
      body: this.#news(),
      signal: this.life,
    });
    if (show) this.#apply({ type: "turn", turn });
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
