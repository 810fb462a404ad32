import { defer, unlessAborted } from "../protocol/waiting.js";
import type { Approval } from "./snapshot.js";

export interface Decision {
  approved: boolean;
  reason?: string;
  /** Also answers the rest of this function's calls in the same script. */
  forScript?: boolean;
}

/** The calls that wait for a person. */
export class Approvals {
  list: readonly Approval[] = [];
  readonly #answers = new Map<string, (decision: Decision) => void>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Rejects once the signal aborts, and from then on no answer counts. */
  async ask(approval: Approval, signal: AbortSignal): Promise<Decision> {
    const { promise, resolve } = defer<Decision>();
    this.#answers.set(approval.invocationId, resolve);
    this.list = [...this.list, approval];
    this.#changed();
    try {
      return await unlessAborted(promise, signal);
    } finally {
      if (this.list.includes(approval)) this.#remove(approval.invocationId);
    }
  }

  answer(invocationId: string, decision: Decision): boolean {
    const resolve = this.#answers.get(invocationId);
    if (!resolve) return false;
    this.#remove(invocationId);
    resolve(decision);
    return true;
  }

  #remove(invocationId: string): void {
    this.#answers.delete(invocationId);
    this.list = this.list.filter((approval) => approval.invocationId !== invocationId);
    this.#changed();
  }
}
