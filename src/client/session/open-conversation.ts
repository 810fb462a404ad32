import { childController, pause } from "../../base/waiting.js";
import type { AgentError } from "../../protocol/errors.js";
import type { TurnEvent, WireTurn } from "../../protocol/wire.js";
import { loadRuntime } from "../load-runtime.js";
import type { Services } from "../services.js";
import type { Handover } from "../tab/handover.js";
import { isHidden } from "../tab/page-lifecycle.js";
import { receive } from "../turn/transitions.js";
import { fromServer, isOver, isOwn, isUnderWay, type TurnRecord } from "../turn/turn-record.js";

/** A tab between two pages holds no turn either, so it counts as closed only after several looks. */
const LOOK_MS = 1_000;
const LOOKS_UNTIL_CLOSED = 4;

/** The conversation on show: its history, and a live view of a turn that another tab acts on. */
export class OpenConversation {
  id: string | undefined;
  loading = false;
  error: AgentError | undefined;
  /** The turn whose tab has been closed. */
  abandonedTurnId: string | undefined;
  readonly #services: Services;
  readonly #handover: Handover;
  #following = new AbortController();

  constructor(services: Services, handover: Handover) {
    this.#services = services;
    this.#handover = handover;
  }

  get turns(): TurnRecord[] {
    return this.#services.turns.inConversation(this.id);
  }

  /** The turn that is under way in another tab. */
  get turnElsewhere(): TurnRecord | undefined {
    return this.turns.find((turn) => turn.server && !isOwn(turn) && isUnderWay(turn));
  }

  /** Shows a conversation, or none. Its history comes with the next `refresh`. */
  show(id: string | undefined, { isNew = false } = {}): void {
    this.pause();
    this.id = id;
    this.loading = id !== undefined && !isNew;
    this.error = undefined;
    // A message that failed to go is nowhere else, so it stays for when its conversation is opened.
    this.#services.turns.remove((turn) => !isOwn(turn) && !turn.unsent);
    this.#services.changed();
  }

  /** Shows a conversation and remembers it for the tab's next page. */
  select(id: string | undefined, { isNew = false } = {}): void {
    this.#services.memory.update({ conversationId: id, isNew });
    this.show(id, { isNew });
  }

  /** Before a new message: drops the error, and any message that the server never took. */
  clearFailure(): void {
    this.error = undefined;
    const unsent = new Set(this.turns.filter((turn) => turn.unsent && !isOwn(turn)));
    this.#services.turns.remove((turn) => unsent.has(turn));
  }

  merge(wireTurns: WireTurn[]): void {
    const { turns, memory, changed } = this.#services;
    for (const turn of wireTurns) {
      if (turns.get(turn.id)) this.#receive(turn.id, { type: "turn", turn });
      else turns.add(fromServer(turn));
    }
    if (memory.tab.isNew) memory.update({ isNew: false });
    this.loading = false;
    changed();
  }

  pause(): void {
    this.#following.abort();
  }

  /** Catches up with the server, and then follows another tab's turn for as long as it runs. */
  async refresh({ isLoaded = false } = {}): Promise<void> {
    this.pause();
    this.#following = new AbortController();
    const { signal } = this.#following;
    const { id } = this;
    const { memory, transport } = this.#services;
    const { isNew } = memory.tab;
    if (id === undefined || (isNew && this.turns.some(isOwn))) return;

    let mustLoad = !isLoaded;
    const catchUp = async (): Promise<void> => {
      for (;;) {
        if (mustLoad) this.merge(await this.#fetchNew(id, signal));
        mustLoad = true;
        const turn = this.turnElsewhere;
        // A browser allows an origin few connections, so a hidden tab holds none.
        if (!turn || isHidden()) return;
        await this.#follow(turn, signal);
      }
    };
    await transport.connectivity.persist(catchUp, { signal }).catch((error) => {
      // A new conversation's first message may still be on its way, from the tab that this one copies.
      if (!signal.aborted && !isNew) this.#fail(error);
    });
  }

  async #fetchNew(id: string, signal: AbortSignal): Promise<WireTurn[]> {
    // The last turn may have failed, and been continued in another tab since.
    const isFinal = (turn: TurnRecord, index: number, all: TurnRecord[]): boolean =>
      turn.server?.position === index &&
      isOver(turn) &&
      (turn.server.status !== "ERROR" || all[index + 1]?.server !== undefined);
    const firstOpen = this.turns.findIndex((...args) => !isFinal(...args));
    const from = firstOpen < 0 ? this.turns.length : firstOpen;
    const turns = await this.#services.transport.turns(id, from, signal);
    signal.throwIfAborted();
    return turns;
  }

  async #follow(turn: TurnRecord, signal: AbortSignal): Promise<void> {
    const { transport, turns } = this.#services;
    const { turnId } = turn;
    const { watchTurn } = await loadRuntime().catch((cause) => {
      throw transport.unreachable(cause);
    });
    const following = childController(signal);
    try {
      void this.#lookAfterItsTab(turnId, following.signal);
      const current = (): TurnRecord => turns.get(turnId) ?? turn;
      await watchTurn(transport, current, (event) => this.#receive(turnId, event), signal);
    } finally {
      following.abort();
      following.release();
    }
  }

  async #lookAfterItsTab(turnId: string, signal: AbortSignal): Promise<void> {
    let unattendedLooks = this.abandonedTurnId === turnId ? LOOKS_UNTIL_CLOSED : 0;
    while (!signal.aborted) {
      unattendedLooks = (await this.#handover.isUnattended(turnId)) ? unattendedLooks + 1 : 0;
      const abandoned = unattendedLooks >= LOOKS_UNTIL_CLOSED ? turnId : undefined;
      if (abandoned !== this.abandonedTurnId) {
        this.abandonedTurnId = abandoned;
        this.#services.changed();
      }
      await pause(LOOK_MS, signal);
    }
  }

  #receive(turnId: string, event: TurnEvent): void {
    const { turns } = this.#services;
    turns.change(turnId, (turn) => receive(turn, event));
    // Another tab has continued the turn that failed here, or has gone on to the next.
    const last = this.error && this.turns.at(-1);
    if (last && last.turnId === turnId && isUnderWay(last)) this.error = undefined;
  }

  #fail(error: AgentError): void {
    this.loading = false;
    if (error.code === "conversation_not_found") this.select(undefined);
    else this.error = error;
    this.#services.changed();
  }
}
