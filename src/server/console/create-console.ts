import { Hono } from "hono";
import { CONSOLE_PREFIX } from "../../protocol/console.js";
import { notFound } from "../base/errors.js";
import { answerError } from "../http/create-app.js";
import { conversationRoutes } from "./conversation-routes.js";
import type { ConsoleDependencies } from "./dependencies.js";
import { type Guarded, refuseOtherOrigins, requireAccess, setSafeHeaders } from "./guard.js";
import { serveAsset, servePage } from "./page.js";
import { consolePathOf } from "./paths.js";
import { userRoutes } from "./user-routes.js";
import { viewRoutes } from "./view-routes.js";

const API = `${CONSOLE_PREFIX}/api`;

/** An app of its own, so that none of the chat's CORS applies to it. */
export function createConsole(dependencies: ConsoleDependencies): Hono<Guarded> {
  const { options, logger } = dependencies;
  const app = new Hono<Guarded>({ getPath: (request) => consolePathOf(request) ?? "/" });

  app.use(setSafeHeaders);
  // Not the page itself, to which a link or a sign-in may lead from anywhere. It holds no data.
  app.use(`${API}/*`, refuseOtherOrigins);
  app.use(requireAccess(options, logger), (_c, next) => {
    dependencies.checkOpen();
    return next();
  });

  app.on("GET", [CONSOLE_PREFIX, `${CONSOLE_PREFIX}/`], servePage);
  app.get(`${CONSOLE_PREFIX}/assets/:name`, serveAsset);
  app.route(API, viewRoutes(dependencies));
  app.route(`${API}/conversations`, conversationRoutes(dependencies));
  app.route(`${API}/users`, userRoutes(dependencies));

  app.all("*", () => {
    throw notFound("route");
  });
  app.onError(answerError(logger));
  return app;
}
