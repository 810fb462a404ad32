import type { AgentError } from "../../protocol/errors.js";
import type { Services } from "../services.js";
import { isOwn, isUnderWay, type TurnRecord } from "../turn/turn-record.js";

/** The conversation on show: its history, and a live view of a turn that another tab acts on. */
export class OpenConversation {
  id: string | undefined;
  /** The one that the app last asked for, which may still be on its way. No other may be opened. */
  requestedId: string | undefined;
  loading = false;
  error: AgentError | undefined;
  /** The turn whose tab has been closed. */
  abandonedTurnId: string | undefined;
  readonly #services: Services;
  #following = new AbortController();

  constructor(services: Services) {
    this.#services = services;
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

  pause(): void {
    this.#following.abort();
  }

  /** Catches up with the server, and then follows another tab's turn for as long as it runs. */
  async refresh({ isLoaded = false } = {}): Promise<void> {
    this.pause();
    this.#following = new AbortController();
    const { signal } = this.#following;
    const { id } = this;
    const services = this.#services;
    if (id === undefined || (services.memory.tab.isNew && this.turns.some(isOwn))) return;
    const runtime = await services.parts.runtime.waitFor(services, signal);
    await runtime?.followConversation(services, id, this, { isLoaded, signal });
  }
}
