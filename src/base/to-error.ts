import { isObject } from "./json.js";

/** JavaScript can throw any value. This gives an Error for each, and never throws itself. */
export function toError(thrown: unknown): Error {
  try {
    if (thrown instanceof Error && typeof thrown.message === "string") return thrown;
    const message = isObject(thrown) ? (thrown.message ?? thrown) : thrown;
    const text = typeof message === "object" ? JSON.stringify(message) : String(message);
    return new Error(text, { cause: thrown });
  } catch {
    return new Error("A value was thrown that can't be shown as text.", { cause: thrown });
  }
}
