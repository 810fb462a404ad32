import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { pino } from "pino";
import { pause } from "../base/waiting.js";
import { toError } from "../protocol/errors.js";
import { isLoopback } from "../server/http/origins.js";
import { createAgentServer } from "../server/index.js";
import { type ServeFlags, serverOptions } from "./serve-flags.js";

function hostnameOf(origin: string): string {
  return URL.canParse(origin) ? new URL(origin).hostname : "";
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

  const agent = createAgentServer({ logger: pino({ level: flags.logLevel }), ...options });
  await agent.ready().catch((error) => {
    throw new Error(`Can't open the database: ${toError(error).message || error.code}`);
  });

  // A page whose name was rebound to 127.0.0.1 is same-origin with this server, but has a foreign Host.
  const hosts = new Set(
    [
      ...(options.allowedOrigins ?? []),
      ...(flags.allowHost ?? []).map((host) => `http://${host}`),
    ].map(hostnameOf),
  );
  const server = createServer(
    { headersTimeout: 10_000, connectionsCheckingInterval: 1_000, keepAliveTimeout: 75_000 },
    getRequestListener((request, connection) => {
      const hostname = hostnameOf(request.url);
      if (!onLoopback || isLoopback(hostname) || hosts.has(hostname))
        return agent.fetch(request, connection);
      const message =
        "This server listens on loopback and doesn't answer to that Host. Behind a proxy, add --allow-host.";
      return Response.json(
        { error: { type: "permission_error", code: "host_not_allowed", message } },
        { status: 403 },
      );
    }),
  );
  await once(server.listen(flags.port, flags.host), "listening").catch((error) => {
    const hint =
      error.code === "EADDRINUSE"
        ? "the port is in use. Choose another with --port."
        : error.message;
    throw new Error(`Can't listen on ${flags.host}:${flags.port}: ${hint}`);
  });

  const stopping = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const host = flags.host.includes(":") ? `[${flags.host}]` : flags.host;
  console.error(
    `Pagehand is listening on http://${host}:${(server.address() as AddressInfo).port}`,
  );
  agent.prepareModel().catch((error) => console.error(toError(error).message));

  await stopping;
  const closed = once(server.close(), "close");
  await agent.close();
  server.closeIdleConnections();
  await Promise.race([closed, pause(1_000)]);
}
