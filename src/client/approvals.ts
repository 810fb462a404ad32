import { defer, unlessAborted } from "../base/waiting.js";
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

  /** Takes a live signal. Rejects once that aborts, and from that instant no answer counts. */
  ask(approval: Approval, signal: AbortSignal): Promise<Decision> {
    const { invocationId } = approval;
    const { promise, resolve } = defer<Decision>();
    const withdraw = (): void => this.#remove(invocationId);
    this.#answers.set(invocationId, resolve);
    this.list = [...this.list, approval];
    this.#changed();
    signal.addEventListener("abort", withdraw);
    return unlessAborted(promise, signal).finally(() =>
      signal.removeEventListener("abort", withdraw),
    );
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
