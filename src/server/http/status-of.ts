import type { AgentError, ErrorType } from "../../protocol/errors.js";
import { UnavailableError } from "../base/errors.js";

const BY_TYPE: Partial<Record<ErrorType, number>> = {
  invalid_request_error: 400,
  not_found_error: 404,
  conflict_error: 409,
  rate_limit_error: 429,
};

const TOO_LARGE = [
  "message_too_long",
  "comment_too_long",
  "title_too_long",
  "file_too_large",
  "context_too_large",
  "catalog_too_large",
  "persona_too_long",
];

/** Not a 5xx, which clients take for an outage and send again for minutes without a word. */
const OWNERS_FAULTS = ["settings_failed", "not_configured"];

/** The status that answers an error, or undefined for one that is a fault of ours. */
export function statusOf(error: AgentError): number | undefined {
  // Set by this folder's own checks, and by an app's `authenticate` or `forUser`.
  if (error.statusCode) return error.statusCode;
  if (error instanceof UnavailableError) return 503;
  if (OWNERS_FAULTS.includes(error.code)) return 424;
  if (error.code === "file_type_unsupported") return 415;
  return TOO_LARGE.includes(error.code) ? 413 : BY_TYPE[error.type];
}
