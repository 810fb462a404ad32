import type { ReactiveControllerHost } from "lit";
import type { Feedback } from "../../protocol/message-actions.js";

/** The state of one message's buttons, which lasts no longer than the page. Drafts are in `Chat.writing`. */
export interface ActionState {
  isCopied?: boolean;
  /** Feedback that the server has yet to confirm. */
  sending?: { feedback: Feedback | null };
  failure?: { error: Error; retry?(): void };
}

/** By message id. A change makes a new state, and draws the host again. */
export class ActionStates {
  readonly #host: ReactiveControllerHost;
  readonly #states = new Map<string, ActionState>();

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  get(id: string): ActionState | undefined {
    return this.#states.get(id);
  }

  change(id: string, change: ActionState): void {
    this.#states.set(id, { ...this.get(id), ...change });
    this.#host.requestUpdate();
  }
}
