/**
 * Resolves as soon as this tab begins to load another page, and never once `signal` has aborted.
 *
 * A handler that returns at this moment has its result in the outbox before the page goes. One
 * that is still running then ends as "outcome unknown".
 */
export function watchPageLoad(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    addEventListener("beforeunload", () => resolve(), { signal });
    // Safari on iOS has no `beforeunload`. Capturing puts this before the client's own listener.
    addEventListener("pagehide", () => resolve(), { signal, capture: true });
  });
}

/**
 * For a page that is being left: resolves if Back restores it. Nothing tells that a load has ended in
 * a download or a 204, not even the Navigation API (https://github.com/WICG/navigation-api/pull/206).
 * So whoever waits for the next page needs a time limit.
 */
export function watchReturn(): Promise<true> {
  return new Promise((resolve) =>
    addEventListener("pageshow", () => resolve(true), { once: true }),
  );
}
