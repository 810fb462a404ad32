import type { AgentError } from "../protocol/errors.js";
import type { WireTurn } from "../protocol/wire.js";
import { backOff } from "./backoff.js";
import type { OutboxEntry } from "./outbox.js";
import { isHidden } from "./page/page-lifecycle.js";
import type { Services } from "./services.js";
import { isTransient } from "./transport.js";
import { TurnState } from "./turn-state.js";

export interface ViewHooks {
  /** The turns that this page drives, in any conversation. */
  ownTurns(): TurnState[];
  /** Lets the origin's other tabs know that a conversation changed. */
  tellOthers(conversationId: string): void;
}

/** The open conversation: its history, and a live view of a turn that another tab drives. */
export class ConversationView {
  id: string | undefined;
  turns: TurnState[] = [];
  loading = false;
  error: AgentError | undefined;
  readonly #services: Services;
  readonly #hooks: ViewHooks;
  /** How many turns from the start are here and have ended. */
  #settled = 0;
  #following = new AbortController();

  constructor(services: Services, hooks: ViewHooks) {
    this.#services = services;
    this.#hooks = hooks;
  }

  /** Shows a conversation, or none. Its history comes with the next `refresh`. */
  show(id: string | undefined, isNew = false): void {
    this.pause();
    this.id = id;
    this.turns = this.#hooks.ownTurns().filter((turn) => turn.conversationId === id);
    this.loading = id !== undefined && !isNew;
    this.error = undefined;
    this.#settled = 0;
    this.#services.changed();
  }

  /** Shows a conversation and remembers it for the tab's next page. */
  select(id: string | undefined, isNew = false): void {
    this.#services.memory.update({ conversationId: id, isNew });
    this.show(id, isNew);
  }

  turnFor({
    turnId,
    conversationId,
    text,
  }: Pick<OutboxEntry, "turnId" | "conversationId" | "text">): TurnState {
    const known = this.turns.find(({ id }) => id === turnId);
    const turn = known ?? new TurnState(turnId, conversationId, text, this.#services.changed);
    if (!known && conversationId === this.id) this.turns.push(turn);
    return turn;
  }

  /** Before a new message: drops the error, and any message that the server never took. */
  clearFailure(): void {
    this.error = undefined;
    this.turns = this.turns.filter((turn) => turn.wire || turn.status !== "ERROR");
  }

  onAccepted({ conversationId }: TurnState): void {
    if (conversationId === this.id) this.#services.memory.update({ isNew: false });
    this.#hooks.tellOthers(conversationId);
  }

  /** The turn is another tab's, so it shows only once the server has it. */
  onLost(lost: TurnState): void {
    this.turns = this.turns.filter((turn) => turn.wire || turn !== lost);
    this.refresh();
  }

  onEnded(turn: TurnState, error: AgentError | undefined): void {
    this.#hooks.tellOthers(turn.conversationId);
    if (turn.conversationId !== this.id) return;
    if (error?.code === "conversation_not_found") {
      // It was deleted. The message stays in view, so that `retry` can send it to a new one.
      this.select(undefined);
      this.turns = [turn];
    } else if (turn.wire) this.#services.memory.update({ isNew: false });
    this.error = error;
    const ended = this.turns.filter((other) => other.hasEnded).length;
    if (turn.wire && ended <= turn.wire.position) this.refresh();
  }

  /** Fetches what is new. Rejects if it can't, and then the view is left as it was. */
  async load(signal?: AbortSignal): Promise<void> {
    const { id } = this;
    if (id === undefined) return;
    const turns = await this.#services.transport.turns(id, this.#settled, signal);
    if (id !== this.id) return;
    if (this.#services.memory.tab.isNew) this.#services.memory.update({ isNew: false });
    this.merge(turns);
  }

  merge(turns: WireTurn[]): void {
    const known = new Map(this.turns.map((turn) => [turn.id, turn]));
    for (const turn of turns) {
      const state =
        known.get(turn.id) ??
        new TurnState(turn.id, turn.conversationId, turn.text, this.#services.changed);
      state.apply({ type: "turn", turn });
      known.set(turn.id, state);
      if (turn.position === this.#settled && state.hasEnded) this.#settled++;
    }
    const place = (turn: TurnState): number => turn.wire?.position ?? Number.MAX_SAFE_INTEGER;
    this.turns = [...known.values()].sort((a, b) => place(a) - place(b));
    this.loading = false;
    this.#services.changed();
  }

  pause(): void {
    this.#following.abort();
  }

  /** Catches up with the server, and then follows another tab's turn for as long as it runs. */
  async refresh(isLoaded = false): Promise<void> {
    this.pause();
    this.#following = new AbortController();
    const { signal } = this.#following;
    const { isNew } = this.#services.memory.tab;
    if (isNew && this.#hooks.ownTurns()[0]) return;
    for (let failures = 0, loaded = isLoaded; !signal.aborted; loaded = false) {
      try {
        if (!loaded) await this.load(signal);
        const own = this.#hooks.ownTurns();
        const turn = this.turns.find(
          (other) => other.wire && !other.hasEnded && !own.includes(other),
        );
        // A browser allows an origin few connections, so a hidden tab holds none.
        if (!turn || isHidden()) return;
        await this.#follow(turn, signal);
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        if (isTransient(error)) await backOff(failures++, signal);
        // A new conversation's first message may still be on its way, from the tab that this one copies.
        else return isNew ? undefined : this.#fail(error as AgentError);
      }
    }
  }

  async #follow(turn: TurnState, signal: AbortSignal): Promise<void> {
    const { transport, loadRuntime } = this.#services;
    const { readEvents } = await loadRuntime();
    await readEvents(transport, {
      path: "/watch",
      body: { conversationId: turn.conversationId, turnId: turn.id, from: turn.settledSteps },
      signal,
      onEvent: (event) => turn.apply(event),
      isWhole: () => turn.hasEnded,
    });
  }

  #fail(error: AgentError): void {
    this.loading = false;
    if (error.code === "conversation_not_found") this.select(undefined);
    else this.error = error;
    this.#services.changed();
  }
}
