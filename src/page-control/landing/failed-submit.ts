// How to tell that a form was turned down, whether its answer is a new page or a script's request.
import { isHidden } from "../read/hidden.js";
import type { PageSummary } from "./summarize-page.js";

export const MARKED_AS_WRONG = "The page shows errors in the form.";

/** ARIA's mark, and those of Bootstrap, Django and Rails. */
const ERROR_MARKS = "[aria-invalid=true], .is-invalid, .errorlist li, .field_with_errors";

/** It goes by the form's name, since the page may have drawn the form anew. */
export function showsErrors(toolName: string, within: ParentNode): boolean {
  const marks = `form[toolname="${CSS.escape(toolName)}"] :is(${ERROR_MARKS})`;
  return [...within.querySelectorAll(marks)].some((mark) => !isHidden(mark));
}

/** `cause` is a sentence. The page's own words follow it. */
export function explainFailure(cause: string, { invalidFields, messages }: PageSummary): string {
  return [cause, ...(invalidFields ?? messages ?? [])].join("\n");
}
