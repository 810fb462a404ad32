import { AgentError } from "../../protocol/errors.js";
import { sha256 } from "../base/hash.js";
import { describeFault, type Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import type { Caller, User } from "../turn/turn.js";

/**
 * Says who sent a request: a user, their id, or nothing if nobody is signed in. It must not read the
 * body. A throw refuses the request.
 */
export type Authenticate<Found extends SignedIn = SignedIn> = (
  request: Request,
) => Found | Promise<Found>;

export type SignedIn = { id: string | number } | User | string | number | null | undefined;

/** The user that comes of what `authenticate` returns: its id is a string, and it has been through JSON. */
export type UserFrom<Found> = SignedIn extends Found ? User : Stored<NonNullable<Found>>;

type Stored<Found> = Found extends object
  ? { [Key in keyof Found]: Key extends "id" ? string : WithoutDates<Found[Key]> }
  : User;

type WithoutDates<Value> = Value extends Date ? string : Value;

export interface IdentityOptions {
  authenticators: Authenticate[];
  allowAnonymous: boolean;
}

/** At least a UUID's worth of characters, so that it can't be guessed. */
const SHORTEST_SECRET = 32;
const SECRET_REQUIRED = "visitor_secret_required";

export function ownerOfUser(id: string): string {
  return sha256(`user:${id}`);
}

export function unauthenticated(code: string, message: string, cause?: unknown): AgentError {
  return new AgentError({ type: "authentication_error", code, message, statusCode: 401, cause });
}

/** Each protocol carries the secret in its own place, and so words this refusal for itself. */
export function lacksSecret(error: unknown): boolean {
  return error instanceof AgentError && error.code === SECRET_REQUIRED;
}

export function secretRequired(message: string): AgentError {
  return unauthenticated(SECRET_REQUIRED, message);
}

/** `secret` is what the protocol offers as an anonymous visitor's identity. Only its hash is kept. */
export async function identify(
  request: Request,
  secret: string | undefined,
  { authenticators, allowAnonymous }: IdentityOptions,
): Promise<Omit<Caller, "address">> {
  for (const authenticate of authenticators) {
    const found = await authenticate(request);
    if (!found) continue;
    const user = typeof found === "object" ? found : { id: found };
    // Without this, every user who lacks an id would own the same conversations.
    if (!["string", "number"].includes(typeof user.id) || user.id === "") {
      throw new TypeError("authenticate must return a user with an id, an id, or nothing.");
    }
    const id = String(user.id);
    // The user is stored with a turn, so a tool must see the same before and after that.
    return { owner: ownerOfUser(id), user: { ...JSON.parse(JSON.stringify(user)), id } };
  }
  if (!allowAnonymous)
    throw unauthenticated("sign_in_required", "Please sign in to use the assistant.");
  if (!secret || secret.length < SHORTEST_SECRET) {
    throw secretRequired(
      `An anonymous visitor needs a random secret of ${SHORTEST_SECRET} characters or more, such as a UUID.`,
    );
  }
  return { owner: sha256(`visitor:${secret}`) };
}

/**
 * A throw may mean a bad session or a session store that is down, so it gets a code of its own and
 * a client can try again. An `AgentError` with a status is passed on as it is.
 */
export function refusingOnThrow(authenticate: Authenticate, logger: Logger): Authenticate {
  const { warn } = withoutRepeats(logger);
  return async (request) => {
    try {
      return await authenticate(request);
    } catch (error) {
      if (error instanceof AgentError && error.statusCode) throw error;
      warn(
        describeFault(error),
        "authenticate threw, so a request was refused; check your session store, and return nothing for someone who isn't signed in",
      );
      const message = "Your sign-in couldn't be checked just now. Please try again.";
      throw unauthenticated("authentication_failed", message, error);
    }
  };
}
