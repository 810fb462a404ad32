import { notDone } from "../../functions/call-errors.js";
import { explainFailure, MARKED_AS_WRONG, showsErrors } from "../landing/failed-submit.js";
import type { PageSummary } from "../landing/summarize-page.js";
import { attribute, member } from "./form-parts.js";
import { notSubmitted } from "./not-submitted.js";
import { judgeRequests } from "./script-requests.js";
import type { ScriptWork } from "./script-work.js";

/**
 * For a submit that the page's own script has taken. Throws if the user called it off, or if the
 * server or the page has turned it down.
 */
export function checkAccepted(form: HTMLFormElement, script: ScriptWork, page: PageSummary): void {
  const notes = [...script.notes].join(" ");
  // The card shows the first lines, so what is only for the model comes last.
  const explain = (cause: string): string =>
    [explainFailure(cause, page), notes, `The page now says: ${page.text}`]
      .filter(Boolean)
      .join("\n");

  if (script.wasCancelled && !script.hasSentRequest) {
    // A change may be the page's own, as a clock's is, or it may be the form's effect.
    throw script.hasReacted
      ? new Error(explain("The submit was called off."))
      : notSubmitted(notes);
  }
  const verdict = judgeRequests(script.endedRequests);
  if (verdict === "refused") throw notDone(explain("The server refused the form."));
  if (verdict === "failed") throw new Error(explain("Sending the form has failed."));

  const root = member(form, "isConnected") ? member(form, "getRootNode")() : document;
  if (showsErrors(attribute(form, "toolname") ?? "", root as ParentNode))
    throw new Error(explain(MARKED_AS_WRONG));
}
