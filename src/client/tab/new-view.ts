import { QUIET_MS, type Registrations, waitUntil } from "./readiness.js";

/** How long a single-page app's new view may take. */
const NEW_VIEW_MS = 1_500;

/** After a navigation within the page at `since`: resolves once the new view has registered. */
export function awaitNewView(
  page: Registrations,
  since: number,
  signal: AbortSignal,
): Promise<void> {
  const hasRegistered = (): boolean =>
    page.registeredAt >= since && performance.now() - page.registeredAt >= QUIET_MS;
  return waitUntil(hasRegistered, NEW_VIEW_MS, signal);
}
