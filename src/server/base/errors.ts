import { AgentError } from "../../protocol/errors.js";

/** Also the answer for what belongs to someone else, so that nobody can tell the two apart. */
export function notFound(what: "conversation" | "turn" | "route"): AgentError {
  return new AgentError({
    type: "not_found_error",
    code: `${what}_not_found`,
    message: `This ${what} doesn't exist.`,
    statusCode: 404,
  });
}

export function conflict(code: string, message: string): AgentError {
  return new AgentError({ type: "conflict_error", code, message, statusCode: 409 });
}

export function tooMany(code: string, message: string, waitMs: number): AgentError {
  const retryAfter = Math.max(1, Math.ceil(waitMs / 1000));
  return new AgentError({ type: "rate_limit_error", code, message, statusCode: 429, retryAfter });
}

export function unavailable(code: string, cause?: unknown): AgentError {
  const message = "The assistant is unavailable for a moment. Please try again.";
  return new AgentError({ type: "api_error", code, message, statusCode: 503, cause });
}
