import { pause } from "../base/waiting.js";
import type { WatchArrival } from "../client/page/route.js";

/** How long a new route may take, with its code and its data. */
const ARRIVAL_MS = 20_000;
const POLL_MS = 25;

/** What a framework can tell of its rendering. */
export interface Rendering {
  /** Resolves once every state update so far has been rendered, or with `false` after `mostMs`. */
  committed(mostMs?: number): Promise<boolean>;
  /** One object for each part of the app that is still waiting for its code or its data. */
  loadingParts(): object[];
}

export function arrivalWatcher(rendering: Rendering): WatchArrival {
  return () => {
    // What was loading already isn't the new route's, and may never finish.
    const earlier = new Set(rendering.loadingParts());
    const isLoading = (): boolean => rendering.loadingParts().some((part) => !earlier.has(part));

    return async () => {
      const deadline = performance.now() + ARRIVAL_MS;
      const msLeft = (): number => deadline - performance.now();
      // A route may redirect as it renders, so it has arrived when two rounds end at one address.
      let restedAt: string | undefined;
      while (msLeft() > 0 && (await rendering.committed(msLeft()))) {
        const address = globalThis.location?.href ?? "";
        if (address === restedAt && !isLoading()) return true;
        restedAt = isLoading() ? undefined : address;
        while (isLoading() && msLeft() > 0) await pause(POLL_MS);
      }
      return false;
    };
  };
}
