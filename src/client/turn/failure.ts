import { toError } from "../../base/to-error.js";
import { AgentError } from "../../protocol/errors.js";
import type { Failure } from "./turn-record.js";

/** A record holds only data, so the error that a failure came from is kept beside it, with its cause. */
const errors = new WeakMap<Failure, AgentError>();

export function toFailure(thrown: unknown): Failure {
  const error =
    thrown instanceof AgentError
      ? thrown
      : new AgentError({
          type: "api_error",
          code: "client_error",
          message: toError(thrown).message,
          cause: thrown,
        });
  const { type, code, message, statusCode, retryAfter } = error;
  const failure = { type, code, message, statusCode, retryAfter };
  errors.set(failure, error);
  return failure;
}

/** The same error each time for the same failure. */
export function errorOf(failure: Failure): AgentError {
  const error = errors.get(failure) ?? new AgentError(failure);
  errors.set(failure, error);
  return error;
}
