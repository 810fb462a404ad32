// Puts the app and Pagehand's server behind one port, as a reverse proxy would.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { createAdaptorServer } from "@hono/node-server";
import { createAgentServer } from "pagehand/server";
import { createApp } from "./app.js";

const knowledge = { folder: fileURLToPath(new URL("help", import.meta.url)), baseUrl: "/help/" };

/** Serves on loopback, with the agent under `/agent`. The rest are `createAgentServer`'s options. */
export async function serveRooms({ port = 0, ...options }) {
  const app = createApp();
  const agent = createAgentServer({ knowledge, ...options });
  const server = createAdaptorServer({
    fetch: (request, connection) =>
      (new URL(request.url).pathname.startsWith("/agent/") ? agent : app).fetch(
        request,
        connection,
      ),
  });
  await agent.ready();
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    agent,
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      server.close();
      await agent.close();
      server.closeAllConnections();
    },
  };
}
