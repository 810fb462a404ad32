// The server's refusals. `http/status-of.ts` gives each its status.
import { AgentError } from "../../protocol/errors.js";

/** The request is wrong or too large, and would be refused again. */
export function refused(code: string, message: string): AgentError {
  return new AgentError({ type: "invalid_request_error", code, message });
}

/** Also the answer for what belongs to someone else, so that nobody can tell the two apart. */
export function notFound(
  what: "conversation" | "turn" | "file" | "route",
  message = `This ${what} doesn't exist.`,
): AgentError {
  return new AgentError({ type: "not_found_error", code: `${what}_not_found`, message });
}

export function conflict(code: string, message: string): AgentError {
  return new AgentError({ type: "conflict_error", code, message });
}

export function tooMany(code: string, message: string, waitMs: number): AgentError {
  const retryAfter = Math.max(1, Math.ceil(waitMs / 1000));
  return new AgentError({ type: "rate_limit_error", code, message, retryAfter });
}

/** The database is away or the server is closing, so the same work may succeed later. */
export class UnavailableError extends AgentError {
  constructor(code: string, cause?: unknown) {
    const message = "The assistant is unavailable for a moment. Please try again.";
    super({ type: "api_error", code, message, cause });
  }
}
