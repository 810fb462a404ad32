import {
  Component,
  createElement,
  createRef,
  type ReactElement,
  startTransition,
  useEffect,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { pause } from "../base/waiting.js";
import type { Rendering } from "../bindings/arrival.js";
import { suspendedBoundaries } from "./suspended-boundaries.js";

/** A transition commits late while it suspends, or while an async action is pending. */
const TRANSITION_MS = 10_000;

/** A download or a cancelled prompt never says that the page is staying after all. */
const LEAVING_MS = 5_000;

/**
 * React gives the transitions of each event the next of at most this many lanes, and renders the
 * other lanes while one is suspended. But transitions that set the same state commit together. So
 * a state that is set in every lane is rendered only when all earlier transitions are, such as the
 * one in which Next.js brings a page's new data after a Server Action.
 */
const TRANSITION_LANES = 16;

interface Probe {
  setUrgently(waiter: AbortController): void;
  setInTransition(waiter: AbortController): void;
}

/** React doesn't say when it has caught up, so this queues updates of its own behind the others. */
export class Commits implements Rendering {
  /** A component in the tree, from which the rest of it can be reached. */
  readonly anchor = createRef<Anchor>();
  #probe: Probe | undefined;
  readonly #waiters = new Set<AbortController>();
  #leavingUntil = 0;

  async committed(mostMs = TRANSITION_MS): Promise<boolean> {
    if (!this.#probe) return true;
    const waiter = new AbortController();
    const { signal } = waiter;
    this.#waiters.add(waiter);
    // A router that loads a new document never commits, and the call's result must be saved first.
    globalThis.addEventListener?.("beforeunload", () => this.#leave(), { signal });

    this.#probe.setUrgently(waiter);
    if (isInAct() || performance.now() < this.#leavingUntil) waiter.abort();
    for (let lane = 0; lane < TRANSITION_LANES && !signal.aborted; lane++) {
      this.#probe?.setInTransition(waiter);
      // For React, an event ends with the next microtask.
      await Promise.resolve();
    }
    await pause(mostMs, signal);

    const isInTime = signal.aborted;
    waiter.abort();
    this.#waiters.delete(waiter);
    return isInTime;
  }

  loadingParts(): object[] {
    const anchor = this.anchor.current;
    return anchor && !isInAct() ? suspendedBoundaries(anchor) : [];
  }

  /** Returns the function that disconnects the probe. */
  connect(probe: Probe): () => void {
    this.#probe = probe;
    return () => {
      this.#probe = undefined;
      this.#releaseAll();
    };
  }

  /** Updates are batched, so the one that was rendered stands for all before it. */
  reached(last: AbortController): void {
    for (const waiter of this.#waiters.has(last) ? this.#waiters : []) {
      waiter.abort();
      if (waiter === last) break;
    }
  }

  #leave(): void {
    this.#leavingUntil = performance.now() + LEAVING_MS;
    this.#releaseAll();
  }

  #releaseAll(): void {
    for (const waiter of this.#waiters) waiter.abort();
  }
}

/** In an app's tests, `act` renders no transition until the call that waits here has returned. */
function isInAct(): boolean {
  return Boolean(Reflect.get(globalThis, "IS_REACT_ACT_ENVIRONMENT"));
}

/** Only an instance of a class knows its place in React's tree. */
class Anchor extends Component {
  override render(): null {
    return null;
  }
}

/** Renders nothing. It is mounted in the tree that `commits` waits for. */
export function CommitProbe({ commits }: { commits: Commits }): ReactElement {
  const [, setUrgent] = useState<AbortController>();
  const [reached, setReached] = useState<AbortController>();
  useEffect(
    () =>
      commits.connect({
        setUrgently: (waiter) => flushSync(() => setUrgent(waiter)),
        setInTransition: (waiter) => startTransition(() => setReached(waiter)),
      }),
    [commits],
  );
  useEffect(() => reached && commits.reached(reached), [commits, reached]);
  return createElement(Anchor, { ref: commits.anchor });
}
