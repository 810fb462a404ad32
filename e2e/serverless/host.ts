import { fork } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { fileURLToPath } from "node:url";
import { listen } from "../support/listen.js";

const INSTANCE = fileURLToPath(new URL("instance.js", import.meta.url));

/**
 * A serverless host in miniature. An instance takes one request at a time. When the response has
 * ended, and with `waits` all that went to `waitUntil` too, it is frozen or killed.
 *
 * @param shouldCut Whether to cut a user's response off at its first text, as a lost connection would.
 */
export async function startHost({ database, ledgerUrl, leaseMs, waits, afterwards, shouldCut }) {
  const all = new Set();
  const frozen = [];
  const counts = { requests: 0, instances: 0, cuts: 0 };
  const killAll = () => {
    for (const child of all) child.kill("SIGKILL");
  };
  process.on("exit", killAll);

  async function coldStart() {
    counts.instances++;
    const env = { DATABASE: database, LEDGER_URL: ledgerUrl, LEASE_MS: leaseMs };
    const child = fork(INSTANCE, { env: { ...env, WAITS: waits ? "1" : "" }, execArgv: [] });
    all.add(child);
    child.on("exit", () => all.delete(child));
    const [port] = await once(child, "message");
    return { child, port };
  }

  function putAway(instance) {
    instance.child.kill(afterwards === "kill" ? "SIGKILL" : "SIGSTOP");
    if (afterwards !== "kill") frozen.push(instance);
  }

  const front = await listen(async (incoming, response) => {
    counts.requests++;
    // The one that has slept longest, so that a turn's requests seldom meet the same instance.
    const instance = frozen.shift() ?? (await coldStart());
    instance.child.kill("SIGCONT");
    instance.child.once("message", () => putAway(instance));

    const { method, headers, url: path } = incoming;
    const target = { host: "127.0.0.1", port: instance.port, agent: false };
    const upstream = request({ ...target, method, headers, path }, (reply) => {
      let cuts = shouldCut(headers["pagehand-visitor"]);
      response.writeHead(reply.statusCode, reply.headers);
      reply.on("error", () => response.destroy()).pipe(response);
      reply.on("data", (chunk) => {
        if (!cuts || !chunk.includes('"type":"text"')) return;
        cuts = false;
        counts.cuts++;
        response.destroy();
      });
      response.on("close", () => upstream.destroy());
    });
    incoming.pipe(upstream.on("error", () => response.destroy()));
  });
  front.server.keepAliveTimeout = 75_000;

  return {
    url: front.url,
    counts,
    async close() {
      process.off("exit", killAll);
      killAll();
      await front.close();
    },
  };
}
