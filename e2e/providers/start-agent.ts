import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { AgentClient } from "pagehand";
import { createAgentServer } from "pagehand/server";
import { onTestFinished, vi } from "vitest";
import { listen } from "../support/listen.js";
import { startProvider } from "./providers.js";
import type { Step } from "./servers/strict-server.js";

/** A client and an agent server, with the provider's real adapter and its strict server behind. */
export async function startAgent(provider, script: Step[], { key = undefined, ...options } = {}) {
  const { vendor, option } = await startProvider(provider, script, key);
  const folder = await mkdtemp(join(tmpdir(), "pagehand-providers-"));
  const log = [];
  const write = (...entry) => log.push(entry);
  const logger = { debug: write, info: write, warn: write, error: write };
  const create = () =>
    createAgentServer({ model: option, database: join(folder, "agent.db"), logger, ...options });
  let agent = create();

  const sent = [];
  const http = await listen(
    getRequestListener((request) => agent.fetch(request), { overrideGlobalObjects: false }),
  );
  http.server.on("connection", (socket) => sent.push(vi.spyOn(socket, "write")));
  const client = new AgentClient({ baseUrl: http.url });
  onTestFinished(async () => {
    client.destroy();
    await http.close();
    await agent.close();
    await rm(folder, { recursive: true });
  });

  return {
    vendor,
    client,
    log,
    /** Registers a function, and gives the arguments of each of its runs. */
    register(name, parameters = { type: "object", properties: {} }, handler = () => "ok") {
      const runs = [];
      const run = (params) => handler(params, runs.push(params));
      client.registerFunction(name, run, { description: `Runs ${name}.`, parameters });
      return runs;
    },
    /** Replaces the server with a new one that has only the database in common with it. */
    async restart() {
      await agent.close();
      agent = create();
    },
    /** Every byte that the server has sent to the client. */
    sentToClient: () =>
      sent.flatMap((spy) => spy.mock.calls.map(([data]) => Buffer.from(data).toString())).join(""),
  };
}
