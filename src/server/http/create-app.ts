import { type Context, type ErrorHandler, Hono, type MiddlewareHandler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { AgentError, invalidRequest } from "../../protocol/errors.js";
import { ROUTE_PREFIX } from "../../protocol/wire.js";
import { notFound } from "../base/errors.js";
import { describeFault, type Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import { agUiRoutes } from "./ag-ui/routes.js";
import { agoRoutes } from "./ago/routes.js";
import { MODULE_NAME, serveBrowserModules } from "./browser-modules.js";
import type { HttpServices } from "./http-services.js";
import { nativeRoutes } from "./native/routes.js";
import { guardOrigins } from "./origins.js";
import { isForm } from "./read-form.js";
import { statusOf } from "./status-of.js";

const AGO_PREFIX = "/api/sdk/v1";

/** Where each protocol lives, below wherever the server is mounted. */
const PROTOCOLS: Record<string, (services: HttpServices) => Hono> = {
  [ROUTE_PREFIX]: nativeRoutes,
  [AGO_PREFIX]: agoRoutes,
  "/ag-ui": agUiRoutes,
};

/** Routes are recognised by how a path ends, so the server needn't be told where it is mounted. */
const OWN_PATH = new RegExp(
  `^.*((?:${Object.keys(PROTOCOLS).join("|")})(?:/.*)?|/healthz|/${MODULE_NAME})$`,
);

export function isOwnPath(pathname: string): boolean {
  return OWN_PATH.test(pathname);
}

/**
 * A developer's mistakes that may show only in production, with some users' data. The person in the
 * chat can do nothing about them, so the log tells the owner.
 */
const PAGE_MISTAKES = new Map([
  ["context_too_large", "put large data behind a function, or raise limits.contextCharacters"],
  ["catalog_too_large", "register less, or raise limits.catalogFunctions and limits.catalogBytes"],
  ["persona_too_long", "move details into scenarios, or raise limits.messageCharacters"],
  ["invalid_function", "the response names the function and what is wrong with it"],
]);

export interface AppOptions {
  allowedOrigins: readonly string[] | undefined;
  /** Throws a 503 while the server can't take requests. */
  checkOpen(): void;
  checkHealth(): Promise<void>;
}

const UPLOAD_PATH = new RegExp(`^${ROUTE_PREFIX}/files/[^/]+$`);

/** AGO's SDK sends files as a form. A page's own form can't add this header, which the SDK always does. */
function isAgoForm({ req }: Context): boolean {
  return (
    req.path === `${AGO_PREFIX}/messages` &&
    isForm(req.raw) &&
    req.header("x-user-anon-id") !== undefined
  );
}

/** A form, or a `fetch` that skips the preflight, can't send these types, and so can't act with a cookie. */
const requireContentType: MiddlewareHandler = async (c, next) => {
  const wanted = UPLOAD_PATH.test(c.req.path) ? "application/octet-stream" : "application/json";
  const given = c.req.header("content-type")?.split(";")[0]?.trim().toLowerCase();
  if (c.req.method !== "POST" || given === wanted || isAgoForm(c)) return next();
  throw invalidRequest("unsupported_content_type", `Send the request as ${wanted}.`);
};

export function createApp(services: HttpServices, options: AppOptions): Hono {
  const app = new Hono({
    getPath: (request) => OWN_PATH.exec(new URL(request.url).pathname)?.[1] ?? "/",
  });

  app.get(`/:name{${MODULE_NAME}}`, serveBrowserModules());
  app.use(
    guardOrigins(options.allowedOrigins, services.logger),
    requireContentType,
    async (c, next) => {
      c.header("cache-control", "no-store");
      c.header("x-content-type-options", "nosniff");
      options.checkOpen();
      await next().finally(() => services.leave(c));
    },
  );
  app.get("/healthz", async (c) => {
    await options.checkHealth();
    return c.json({ status: "ok" });
  });
  for (const [path, routes] of Object.entries(PROTOCOLS)) app.route(path, routes(services));

  app.all("*", () => {
    throw notFound("route");
  });
  app.onError(answerError(services.logger));
  return app;
}

export function answerError(logger: Logger): ErrorHandler {
  const { warn } = withoutRepeats(logger);
  return (thrown, c) => {
    const status = thrown instanceof AgentError && statusOf(thrown);
    if (!status) {
      logger.error({ path: c.req.path, ...describeFault(thrown) }, "request failed");
      const message = "Something went wrong on the assistant's server. Please try again.";
      return c.json({ error: { type: "api_error", code: "internal_error", message } }, 500);
    }
    const { type, code, message, retryAfter } = thrown;
    const advice = PAGE_MISTAKES.get(code);
    if (advice) warn({ code }, `refused what a page offers; ${advice}`);
    if (retryAfter) c.header("retry-after", String(retryAfter));
    // The rest of a body that is too slow would otherwise hold the connection.
    if (status === 408) c.header("connection", "close");
    return c.json({ error: { type, code, message } }, status as ContentfulStatusCode);
  };
}
