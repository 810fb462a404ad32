import type { MiddlewareHandler } from "hono";
import { AgentError } from "../../protocol/errors.js";
import { FILE_HEADER } from "../../protocol/files.js";
import { OWNER_HEADER, VISITOR_HEADER } from "../../protocol/wire.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import { matchesPattern } from "./origin-pattern.js";

/** Always listed, so that one cached preflight covers a client's later requests too. */
const OUR_HEADERS = `authorization, content-type, ${VISITOR_HEADER}, ${OWNER_HEADER}`;

export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);
}

export function forbidden(code: string, message: string): AgentError {
  return new AgentError({ type: "permission_error", code, message, statusCode: 403 });
}

/**
 * Refuses a request from a page of another origin before anything reads its cookies, and answers
 * preflights. The origins are normalized. With `*`, a page of any origin may call, but never with cookies.
 */
export function guardOrigins(
  allowedOrigins: readonly string[] | undefined,
  logger: Logger,
): MiddlewareHandler {
  const { warn } = withoutRepeats(logger);
  const isTrusted = (origin: string): boolean =>
    allowedOrigins
      ? allowedOrigins.some((allowed) => matchesPattern(allowed, origin))
      : URL.canParse(origin) && isLoopback(new URL(origin).hostname);

  return async (c, next) => {
    c.header("vary", "origin");
    const origin = c.req.header("origin");
    if (origin === undefined) return next();

    const trusted = isTrusted(origin);
    if (!trusted && !allowedOrigins?.includes("*")) {
      warn(
        { origin: origin.slice(0, 200) },
        origin === "null"
          ? "refused a page that has no origin, such as one opened from a file; serve it over HTTP"
          : "refused an origin; --allow-origin or allowedOrigins admits it",
      );
      throw forbidden(
        "origin_not_allowed",
        "This page's origin may not use this server. Add it with --allow-origin or allowedOrigins.",
      );
    }
    c.header("access-control-allow-origin", trusted ? origin : "*");
    if (trusted) c.header("access-control-allow-credentials", "true");
    if (c.req.method !== "OPTIONS") {
      c.header("access-control-expose-headers", `retry-after, ${OWNER_HEADER}, ${FILE_HEADER}`);
      return next();
    }
    const asked = c.req.header("access-control-request-headers");
    return c.body(null, 204, {
      "access-control-allow-methods": "GET, POST, DELETE",
      "access-control-allow-headers": asked ? `${OUR_HEADERS}, ${asked}` : OUR_HEADERS,
      "access-control-max-age": "86400",
    });
  };
}
