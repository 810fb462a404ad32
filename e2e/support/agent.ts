import { getRequestListener } from "@hono/node-server";
import { createAgentServer } from "pagehand/server";
import { listen } from "./listen.js";

export const silentLogger = { info() {}, warn() {}, error() {} };

/** The real server on a loopback port, with a database in memory and no rate limits unless told. */
export async function serveAgent(options, port = 0) {
  const agent = createAgentServer({
    database: ":memory:",
    ...options,
    limits: { turnsPerMinute: 0, shutdownMs: 0, ...options.limits },
  });
  const requests = [];
  const listener = getRequestListener(agent.fetch, { overrideGlobalObjects: false });
  const http = await listen((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    listener(request, response);
  }, port);
  return {
    agent,
    requests,
    url: http.url,
    port: http.port,
    async close() {
      await agent.close();
      await http.close();
    },
  };
}
