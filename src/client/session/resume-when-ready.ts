import { inBrowser } from "../tab/page-lifecycle.js";
import { pageLoaded } from "../tab/readiness.js";
import type { Session } from "./session.js";

/** Lets the tab's unfinished turns go on, once the page has registered its functions. */
export async function resumeWhenReady(
  session: Session,
  { signal = session.signal, onlyIfStored = false } = {},
): Promise<void> {
  if (!onlyIfStored) session.start();
  if (inBrowser()) await session.services.readiness.setUp(signal);
  if (signal.aborted || session.signal.aborted) return;
  if (!onlyIfStored || session.hasStoredConversation) session.resume();
}

/** What a new session in a browser does by itself, unless `autoResume` is false. */
export function resumeAfterLoad(session: Session): void {
  if (!inBrowser() || session.services.options.autoResume === false) return;
  session.start();
  void pageLoaded(session.signal).then(() => resumeWhenReady(session));
}
