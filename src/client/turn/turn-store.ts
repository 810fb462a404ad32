import { defer, unlessAborted } from "../../base/waiting.js";
import { isOwn, type Transition, type TurnRecord } from "./turn-record.js";

/** `before` is missing for a record that was added, and `after` for one that was removed. */
export type TurnListener = (before: TurnRecord | undefined, after: TurnRecord | undefined) => void;

/** The turns that a page knows of: its own, and those of the open conversation. */
export class TurnStore {
  readonly #records = new Map<string, TurnRecord>();
  readonly #listeners = new Set<TurnListener>();

  get(turnId: string): TurnRecord | undefined {
    return this.#records.get(turnId);
  }

  /** This tab's unfinished turns, oldest first. */
  get own(): TurnRecord[] {
    return [...this.#records.values()].filter(isOwn);
  }

  isOwn(turnId: string): boolean {
    return this.own.some((turn) => turn.turnId === turnId);
  }

  /** In the conversation's order. Those that the server doesn't have yet come last. */
  inConversation(conversationId: string | undefined): TurnRecord[] {
    const place = (turn: TurnRecord): number => turn.server?.position ?? Number.MAX_SAFE_INTEGER;
    return [...this.#records.values()]
      .filter((turn) => turn.conversationId === conversationId)
      .sort((a, b) => place(a) - place(b));
  }

  add(turn: TurnRecord): void {
    this.#records.set(turn.turnId, turn);
    this.#tell(undefined, turn);
  }

  /** The one way in which a record changes. */
  change(turnId: string, transition: Transition): void {
    const before = this.#records.get(turnId);
    const after = before && transition(before);
    if (!after || after === before) return;
    this.#records.set(turnId, after);
    this.#tell(before, after);
  }

  remove(matches: (turn: TurnRecord) => boolean): void {
    for (const turn of [...this.#records.values()].filter(matches)) {
      this.#records.delete(turn.turnId);
      this.#tell(turn, undefined);
    }
  }

  /** Listeners run within the change, until the signal aborts. */
  subscribe(listener: TurnListener, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener), { once: true });
  }

  /** Resolves once `holds` is true. Rejects if the signal aborts first. */
  async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    if (holds()) return;
    const reached = defer();
    const listener = (): void => {
      if (holds()) reached.resolve();
    };
    this.#listeners.add(listener);
    await unlessAborted(reached.promise, signal).finally(() => this.#listeners.delete(listener));
  }

  #tell(before: TurnRecord | undefined, after: TurnRecord | undefined): void {
    for (const listener of this.#listeners) listener(before, after);
  }
}
