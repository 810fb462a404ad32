import { defer, unlessAborted } from "../../base/waiting.js";
import type { Approval } from "../snapshot.js";

export interface Decision {
  approved: boolean;
  reason?: string;
  /** Also answers the rest of this function's calls in the same script. */
  forScript?: boolean;
}

export interface Waiting {
  approval: Approval;
  /** Undefined for a call from outside any turn. */
  turnId: string | undefined;
  resolve(decision: Decision): void;
}

/** The calls that wait for a person. */
export class Approvals {
  /** Oldest first. */
  waiting: readonly Waiting[] = [];
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Rejects once the signal aborts, and from that instant no answer counts. */
  ask(approval: Approval, turnId: string | undefined, signal: AbortSignal): Promise<Decision> {
    signal.throwIfAborted();
    const { promise, resolve } = defer<Decision>();
    const entry = { approval, turnId, resolve };
    const withdraw = (): void => this.#remove(entry);
    this.waiting = [...this.waiting, entry];
    this.#changed();
    signal.addEventListener("abort", withdraw);
    return unlessAborted(promise, signal).finally(() =>
      signal.removeEventListener("abort", withdraw),
    );
  }

  /** Returns false if the call doesn't wait. */
  answer(invocationId: string, decision: Decision): boolean {
    const entry = this.waiting.find(({ approval }) => approval.invocationId === invocationId);
    if (!entry) return false;
    this.#remove(entry);
    entry.resolve(decision);
    return true;
  }

  #remove(entry: Waiting): void {
    this.waiting = this.waiting.filter((other) => other !== entry);
    this.#changed();
  }
}
