// All that stands between a request and the users' words.
import type { Context, MiddlewareHandler } from "hono";
import { isObject } from "../../base/json.js";
import { describeFault, type Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import { forbidden } from "../http/origins.js";
import type { Access } from "../turn/records.js";
import type { ConsoleOptions } from "./options.js";

export interface Guarded {
  Variables: { access: Access };
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // The console's address may hold a secret, and an answer may hold links.
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "x-robots-tag": "noindex",
};

export const setSafeHeaders: MiddlewareHandler = (c, next) => {
  for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
  return next();
};

/**
 * The console sends no CORS headers, but the app around it may add them to every response. So a
 * request from another origin is refused outright, a read too.
 */
export const refuseOtherOrigins: MiddlewareHandler = (c, next) => {
  if (isFromOwnOrigin(c)) return next();
  throw forbidden(
    "cross_origin",
    "The console takes no requests from pages of another origin. If this is its own page behind a proxy, have the proxy pass on the Host header.",
  );
};

function isFromOwnOrigin({ req }: Context): boolean {
  // The browser's own word holds behind any proxy, but it is sent only to HTTPS and to loopback.
  const site = req.header("sec-fetch-site");
  if (site) return site === "same-origin" || site === "none";
  const origin = req.header("origin");
  if (origin === undefined) return true;
  // Not `X-Forwarded-Host`, which another origin could send if the app answers its preflight.
  const host = req.header("host") ?? new URL(req.url).host;
  return URL.canParse(origin) && new URL(origin).host === host;
}

export function requireAccess(options: ConsoleOptions, logger: Logger): MiddlewareHandler<Guarded> {
  const { warn } = withoutRepeats(logger);

  async function ask(request: Request): Promise<Access | undefined> {
    try {
      const answer: unknown = await options.authorize(request);
      const access = toAccess(answer);
      if (answer && !access) {
        warn(
          {},
          "console.authorize must give true, { tenant } with a non-empty string and no other key, or nothing; it gave something else, so the console stays closed",
        );
      }
      return access;
    } catch (error) {
      warn(describeFault(error), "console.authorize threw, so the console stays closed");
      return undefined;
    }
  }

  return async (c, next) => {
    const access = await ask(c.req.raw);
    if (!access)
      throw forbidden(
        "console_forbidden",
        "You may not open this console. If you should, sign in to the app first.",
      );
    c.set("access", access);
    await next();
  };
}

/** A user that is returned by mistake may well have a `tenant` among its keys, and must open nothing. */
function toAccess(answer: unknown): Access | undefined {
  if (answer === true) return {};
  if (!isObject(answer) || Object.keys(answer).join() !== "tenant") return undefined;
  const { tenant } = answer;
  return typeof tenant === "string" && tenant !== "" ? { tenant } : undefined;
}
