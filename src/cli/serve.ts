import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { pino } from "pino";
import { toError } from "../base/to-error.js";
import { pause } from "../base/waiting.js";
import { CONSOLE_PREFIX } from "../protocol/console.js";
import { AgentError } from "../protocol/errors.js";
import type { Logger } from "../server/base/logger.js";
import { withoutRepeats } from "../server/base/without-repeats.js";
import { matchesPattern } from "../server/http/origin-pattern.js";
import { isLoopback } from "../server/http/origins.js";
import { createAgentServer } from "../server/index.js";
import { askForPassword } from "./console-password.js";
import { listen } from "./listen.js";
import { type ServeFlags, serverOptions } from "./serve-flags.js";

function hostnameOf(origin: string): string {
  return URL.canParse(origin) ? new URL(origin).hostname : "";
}

/**
 * Returns a function that refuses a request for a foreign Host. A page whose name was rebound to
 * 127.0.0.1 has the same origin as a server on loopback, and only its Host gives it away.
 */
function hostGuard(
  origins: readonly string[],
  hosts: readonly string[],
  logger: Logger,
): (request: Request) => Response | undefined {
  const allowed = [...origins, ...hosts.map((host) => `http://${host}`)].map(hostnameOf);
  const { warn } = withoutRepeats(logger);
  return (request) => {
    const hostname = hostnameOf(request.url);
    if (isLoopback(hostname) || allowed.some((host) => matchesPattern(host, hostname)))
      return undefined;
    warn({ host: hostname.slice(0, 200) }, "refused a Host; if it is yours, add --allow-host");
    const message =
      "This server listens on loopback and doesn't answer to that Host. Behind a proxy, add --allow-host.";
    const error = { type: "permission_error", code: "host_not_allowed", message };
    return Response.json({ error }, { status: 403 });
  };
}

/** Runs until SIGINT or SIGTERM. Logs go to standard output, and what is for a person to standard error. */
export async function serve(flags: ServeFlags): Promise<void> {
  const options = await serverOptions(flags);
  const onLoopback = isLoopback(flags.host);
  if (!onLoopback && !options.allowedOrigins?.length) {
    throw new Error(
      `Not listening on ${flags.host} until your app's origins are named. Add --allow-origin https://app.example.com.`,
    );
  }

  const logger = options.logger ?? pino({ level: flags.logLevel });
  const agent = createAgentServer({ ...options, logger });
  await agent.ready().catch((error) => {
    if (error instanceof AgentError && error.code === "not_configured") throw error;
    throw new Error(`Can't open the database: ${toError(error).message || error.code}`);
  });

  const guardHost = onLoopback
    ? hostGuard(options.allowedOrigins ?? [], flags.allowHost ?? [], logger)
    : undefined;
  const server = createServer(
    // The keep-alive outlasts a proxy's usual 60 s, so that it is the proxy that closes first.
    { headersTimeout: 10_000, connectionsCheckingInterval: 1_000, keepAliveTimeout: 75_000 },
    getRequestListener(async (request, connection) => {
      const response = guardHost?.(request) ?? (await agent.fetch(request, connection));
      return flags.consolePassword ? askForPassword(request, response) : response;
    }),
  );
  const origin = await listen(server, flags.port, flags.host);

  const stopping = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  console.error(`Pagehand is listening on ${origin}`);
  if (options.console) console.error(`The console is at ${origin}${CONSOLE_PREFIX}`);
  agent.prepareModel().catch((error) => console.error(toError(error).message));

  await stopping;
  const closed = once(server.close(), "close");
  await agent.close();
  server.closeIdleConnections();
  await Promise.race([closed, pause(1_000)]);
}
