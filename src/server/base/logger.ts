import { shorten } from "../../base/text.js";
import { toError } from "../../base/to-error.js";

/** A pino logger, or anything like it. Pagehand adds no message text, argument, result or secret to it. */
export type Logger = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

const REASON_CHARACTERS = 500;

/** A throw of `forUser` or `onTurnEnd`. It has its message, since the log's owner wrote that code. */
export function describeHookFault(thrown: unknown): object {
  return { ...describeFault(thrown), reason: shorten(toError(thrown).message, REASON_CHARACTERS) };
}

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
