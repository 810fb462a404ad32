// A user is stored with their turn as JSON. What that drops, such as a `readOnly` getter or a Set
// of bans, could make them look more entitled than they are.
import { AgentError } from "../../protocol/errors.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import type { Authenticate } from "./identity.js";

const REMEDY =
  "Return a plain object with only the fields that you need, as strings, numbers, booleans, arrays and plain objects, such as { id: user.id, role: user.role }.";

/**
 * Refuses a user that JSON can't hold. One that it would only change is refused if `mustBeExact`,
 * and otherwise logged.
 */
export function checkingUser(
  authenticate: Authenticate,
  { mustBeExact, logger }: { mustBeExact: boolean; logger: Logger },
): Authenticate {
  const log = withoutRepeats(logger);
  return async (request) => {
    const user = await authenticate(request);
    if (typeof user !== "object" || user === null) return user;
    const change = findChange(user, "user", []);
    if (!change) return user;
    const message = `authenticate returned a user that JSON can't keep as it is: ${change}. ${REMEDY}`;
    if (!mustBeExact && canStringify(user)) {
      log.warn({}, message);
      return user;
    }
    log.error({}, message);
    throw new AgentError({ type: "api_error", code: "not_configured", message, statusCode: 424 });
  };
}

function canStringify(user: object): boolean {
  try {
    JSON.stringify(user);
    return true;
  } catch {
    return false;
  }
}

/** Describes the first thing in `value` that wouldn't come back from JSON the same. */
function findChange(value: unknown, path: string, parents: object[]): string | undefined {
  if (value === null || ["undefined", "string", "boolean"].includes(typeof value)) return undefined;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : `${path} is ${value}`;
  if (typeof value !== "object") return `${path} is a ${typeof value}`;
  if (parents.includes(value)) return `${path} is circular`;

  if (!Array.isArray(value)) {
    const hidden = findHiddenField(value);
    if (!isPlain(value)) {
      const lost = hidden ? `, whose ${hidden} would be lost` : "";
      return `${path} is an instance of ${value.constructor?.name || "a class"}${lost}`;
    }
    if (hidden) return `${path}.${hidden} isn't enumerable`;
  }
  for (const [key, field] of Object.entries(value)) {
    const change = findChange(field, `${path}.${key}`, [...parents, value]);
    if (change) return change;
  }
  return undefined;
}

/** Also true of an object from another realm, which has another `Object.prototype`. */
function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.hasOwn(prototype, "isPrototypeOf");
}

/** A field that code can read and JSON skips: one that isn't enumerable, or a getter of its class. */
function findHiddenField(value: object): string | undefined {
  const own = Object.entries(Object.getOwnPropertyDescriptors(value));
  const ofClass = isPlain(value)
    ? []
    : Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value)));
  const hidden =
    own.find(([, field]) => !field.enumerable) ?? ofClass.find(([, field]) => field.get);
  return hidden?.[0];
}
