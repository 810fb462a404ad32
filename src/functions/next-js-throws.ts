import { toError } from "../base/to-error.js";

const REDIRECT = /^NEXT_REDIRECT;(?:push|replace);(.*);\d+;$/s;
const REFUSAL = /^NEXT_HTTP_ERROR_FALLBACK;(\d+)$/;

const REFUSALS: Record<string, string> = {
  401: "The user isn't signed in (401).",
  403: "The user isn't allowed to do this (403).",
  404: "What the call refers to wasn't found (404).",
};

/**
 * Next.js ends a Server Action by throwing, and says why in the error's `digest`. For `redirect()`
 * this gives a result, since the action has done its work. For `notFound()` and its kin it throws
 * an error that a model can read. Anything else is thrown as it is.
 */
export function recoverNextJsThrow(thrown: unknown): { redirectedTo: string } {
  const error = toError(thrown);
  if (!("digest" in error)) throw thrown;
  const digest = String(error.digest);

  const refusal = REFUSALS[REFUSAL.exec(digest)?.[1] ?? ""];
  if (refusal) throw new Error(refusal, { cause: thrown });

  const redirectedTo = REDIRECT.exec(digest)?.[1];
  // In a server tool, no router follows a redirect.
  if (redirectedTo === undefined || typeof document === "undefined") throw thrown;
  // The router is already following an action's redirect. It follows any other once it is reported.
  if (!("handled" in error)) reportError(thrown);
  return { redirectedTo };
}
