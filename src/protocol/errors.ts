export const ERROR_TYPES = [
  "invalid_request_error",
  "authentication_error",
  "permission_error",
  "not_found_error",
  "conflict_error",
  "rate_limit_error",
  "model_error",
  "function_error",
  "network_error",
  "api_error",
] as const;

export type ErrorType = (typeof ERROR_TYPES)[number];

/** An error as it travels and is stored. Its message is fit to show to a user. */
export interface ErrorBody {
  type: ErrorType;
  code: string;
  message: string;
}

export interface AgentErrorOptions extends ErrorBody {
  statusCode?: number;
  /** Seconds until the same request may succeed. */
  retryAfter?: number;
  cause?: unknown;
}

export class AgentError extends Error {
  override name = "AgentError";
  readonly type: ErrorType;
  readonly code: string;
  readonly statusCode: number | undefined;
  readonly retryAfter: number | undefined;

  constructor({ type, code, message, statusCode, retryAfter, cause }: AgentErrorOptions) {
    super(message, { cause });
    this.type = type;
    this.code = code;
    this.statusCode = statusCode;
    this.retryAfter = retryAfter;
  }
}

export function invalidRequest(code: string, message: string, statusCode = 400): AgentError {
  return new AgentError({ type: "invalid_request_error", code, message, statusCode });
}
