import { isRefusal } from "../../functions/call-errors.js";
import { failed, interrupted, type Outcome } from "../../protocol/outcome.js";
import type { Landing } from "./describe-landing.js";
import { explainFailure, MARKED_AS_WRONG, showsErrors } from "./failed-submit.js";

/** A call of a form's function, which the page that it loads may show to have failed. */
export interface Submit {
  callId: string;
  toolName: string;
  /** Where the form was sent. */
  path?: string;
}

/** The outcome of the submit that has loaded this page, unless "submitted" is all that can be said. */
export function judgeLanding(submit: Submit, landing: Landing, root: Element): Outcome | undefined {
  const { caution, httpStatus } = landing;
  if (caution) {
    const error = "The form was submitted, but its answer wasn't seen. Check before you repeat it.";
    return { ...interrupted(), error };
  }
  if (!httpStatus && !showsErrors(submit.toolName, root)) return undefined;

  // After a redirect, this may be the page that follows a submit which has worked.
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isDirectAnswer = entry?.redirectCount === 0 && new URL(entry.name).pathname === submit.path;
  const wasRefused = isDirectAnswer && (!httpStatus || isRefusal(httpStatus));

  const verb = wasRefused ? "refused the form" : "answered";
  const cause = httpStatus ? `The server ${verb} with HTTP ${httpStatus}.` : MARKED_AS_WRONG;
  const outcome = failed("handler_error", explainFailure(cause, landing));
  return wasRefused ? outcome : { ...outcome, started: true };
}
