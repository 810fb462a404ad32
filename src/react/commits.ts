import { startTransition, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { pause } from "../base/waiting.js";
import type { Committed } from "../bindings/agent-scope.js";

/** A transition commits late while it suspends, or while an async action is pending. */
const TRANSITION_MS = 2_000;

/** React doesn't say when it has caught up, so this queues updates of its own behind the others. */
export class Commits {
  /** Set while the probe is mounted. */
  queueUpdates: ((waiter: AbortController) => void) | undefined;
  readonly #waiters = new Set<AbortController>();

  readonly committed: Committed = async (mostMs = TRANSITION_MS) => {
    if (!this.queueUpdates) return;
    const waiter = new AbortController();
    this.#waiters.add(waiter);
    this.queueUpdates(waiter);
    // In an app's tests, `act` renders no transition until the call that waits here has returned.
    if (!Reflect.get(globalThis, "IS_REACT_ACT_ENVIRONMENT")) await pause(mostMs, waiter.signal);
    this.#waiters.delete(waiter);
  };

  /** Updates are batched, so the one that was rendered stands for all before it. */
  reached(last: AbortController): void {
    for (const waiter of this.#waiters.has(last) ? this.#waiters : []) {
      waiter.abort();
      if (waiter === last) break;
    }
  }
}

/** Renders nothing. It is mounted in the tree that `commits` waits for. */
export function CommitProbe({ commits }: { commits: Commits }): null {
  const [, setUrgent] = useState<AbortController>();
  const [reached, setReached] = useState<AbortController>();
  useEffect(() => {
    commits.queueUpdates = (waiter) => {
      flushSync(() => setUrgent(waiter));
      // Routers navigate in a transition, which renders after everything else.
      startTransition(() => setReached(waiter));
    };
    return () => {
      commits.queueUpdates = undefined;
    };
  }, [commits]);
  useEffect(() => reached && commits.reached(reached), [commits, reached]);
  return null;
}
