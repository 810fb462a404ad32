// One instance of a simulated host: the built server behind `fetch`, which tells its parent when
// each request has nothing left to do. Its agent is the benches'.
import { serve } from "@hono/node-server";
import { createAgentServer } from "pagehand/server";
import options from "../../bench/bench-agent.js";

const { DATABASE, LEASE_MS, WAITS } = process.env;

const agent = createAgentServer({
  ...options,
  database: DATABASE,
  limits: { ...options.limits, leaseMs: Number(LEASE_MS) },
  logger: { info() {}, warn() {}, error: (fields, message) => console.error(message, fields) },
});

function handle(request, { outgoing }) {
  const pending = [];
  outgoing.on("close", async () => {
    while (pending.length > 0) await pending.pop();
    process.send("done");
  });
  const waitUntil = WAITS ? (work) => pending.push(work) : undefined;
  return agent.fetch(request, { address: "127.0.0.1", waitUntil });
}

process.removeAllListeners("message").on("disconnect", () => process.exit());
serve({ fetch: handle, port: 0, hostname: "127.0.0.1" }, ({ port }) => process.send(port));
