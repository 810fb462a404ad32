import type { AgentError } from "../../protocol/errors.js";
import type { Services } from "../services.js";
import { isOwn, isUnderWay, type TurnRecord } from "../turn/turn-record.js";

/** The conversation on show: its history, and a live view of a turn that another tab acts on. */
export class OpenConversation {
  id: string | undefined;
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

  /** The server has taken an edit, so the turns from its place on are gone. */
  dropReplaced({ turnId, conversationId, server }: TurnRecord): void {
    const place = server?.position ?? 0;
    this.#services.turns.remove(
      (turn) =>
        turn.conversationId === conversationId &&
        turn.turnId !== turnId &&
        !isOwn(turn) &&
        (turn.server?.position ?? place) >= place,
    );
    // A response from before the edit would bring them back.
    if (conversationId === this.id) void this.refresh();
  }

  markLoaded(): void {
    const { memory, changed } = this.#services;
    if (memory.tab.isNew) memory.update({ isNew: false });
    this.loading = false;
    // The turn that failed here may have been continued in another tab.
    if (this.turnElsewhere) this.error = undefined;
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
    const { memory, connectivity } = this.#services;
    const { isNew } = memory.tab;
    if (id === undefined || (isNew && this.turns.some(isOwn))) return;

    let tries = 0;
    const follow = async (): Promise<void> => {
      const options = { isLoaded: isLoaded && tries++ === 0, signal };
      const { followConversation } = await this.#services.parts.runtime.loadFor(this.#services);
      await followConversation(this.#services, id, this, options);
    };
    await connectivity.persist(follow, { signal }).catch((error) => {
      // A new conversation's first message may still be on its way, from the tab that this one copies.
      if (!signal.aborted && !isNew) this.#fail(error);
    });
  }

  #fail(error: AgentError): void {
    this.loading = false;
    if (error.code === "conversation_not_found") this.select(undefined);
    else this.error = error;
    this.#services.changed();
  }
}
