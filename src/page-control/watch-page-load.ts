interface NavigateEvent extends Event {
  destination: { url: string };
}

/**
 * Resolves as soon as this tab begins to load another page, with its address where the browser
 * tells it. It never resolves once `signal` has aborted.
 *
 * A handler that returns at this moment has its result in the outbox before the page goes. One
 * that is still running then ends as "outcome unknown".
 */
export function watchPageLoad(signal: AbortSignal): Promise<{ url?: string }> {
  return new Promise((resolve) => {
    let url: string | undefined;
    // This event alone is no sign of a load, since a router may take the navigation over.
    const noteAddress = (event: Event): void => {
      url = (event as NavigateEvent).destination.url;
    };
    const { navigation } = window as { navigation?: EventTarget };
    navigation?.addEventListener("navigate", noteAddress, { signal });
    addEventListener("beforeunload", () => resolve({ url }), { signal });
    // Safari on iOS has no `beforeunload`. Capturing puts this before the client's own listener.
    addEventListener("pagehide", () => resolve({ url }), { signal, capture: true });
  });
}
