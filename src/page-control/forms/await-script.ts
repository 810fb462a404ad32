import { waitUntil } from "../../client/tab/readiness.js";
import { submitButtonOf } from "./form-parts.js";

/** How long the page must be still before its answer counts as drawn. */
const STILL_MS = 300;

/** A script that gives no sign of being at work gets this long to change something. */
const FIRST_CHANGE_MS = 2_000;

/** A button may stay disabled for good, and a page may never be still. */
const HINTED_MS = 5_000;

/** For a page that says outright that it is at work. */
const BUSY_MS = 30_000;

/** Turbo sets the first on the form and then on the document, and htmx sets the second. */
const BUSY = "[aria-busy=true], .htmx-request";

/**
 * Call it before the submit. The function that it gives resolves once the page's own script seems
 * to have dealt with that submit, or with false if it is still at work.
 */
export function watchScript(form: HTMLFormElement, signal: AbortSignal): () => Promise<boolean> {
  const busyBefore = new Set(document.querySelectorAll(BUSY));
  const isBusy = (): boolean =>
    [...document.querySelectorAll(BUSY)].some((it) => !busyBefore.has(it));

  return async () => {
    let changedAt: number | undefined;
    const observer = new MutationObserver(() => {
      changedAt = performance.now();
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    const start = performance.now();

    function isAtRest(): boolean {
      const button = submitButtonOf(form);
      if (button?.isConnected && button.disabled) return false;
      const now = performance.now();
      return changedAt === undefined ? now - start > FIRST_CHANGE_MS : now - changedAt > STILL_MS;
    }

    // One piece of work may lead to another, as Turbo's submit does to a visit.
    do {
      await waitUntil(() => !isBusy(), start + BUSY_MS - performance.now(), signal);
      await waitUntil(() => isBusy() || isAtRest(), HINTED_MS, signal);
    } while (isBusy() && !signal.aborted && performance.now() - start < BUSY_MS);
    observer.disconnect();
    return !isBusy();
  };
}
