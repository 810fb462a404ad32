import { toError } from "../../base/to-error.js";

/** A pino logger, or anything like it. No message text, argument, result or secret is passed to it. */
export type Logger = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

/** An unexpected error for the log: its kind and where it was thrown. Its message may quote a user. */
export function describeFault(thrown: unknown): object {
  const { name, message, stack = "", code } = toError(thrown) as NodeJS.ErrnoException;
  const start = stack.indexOf(message);
  return {
    error: name,
    code,
    stack: start < 0 ? undefined : stack.slice(start + message.length).trim(),
  };
}
