// 1,000 turns on three servers and one PostgreSQL, with a server killed every few seconds.
// The servers have their default lease. Calls are counted here, where no kill can lose a count.
// Usage: npx tsx bench/cluster.ts
import { request } from "node:http";
import { pipeline } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { listen } from "../e2e/support/listen.js";
import { startPostgres } from "../e2e/support/postgres.js";
import { AgentClient } from "../src/index.js";
import { type BenchServer, inParallel, startBenchServer } from "./bench-server.js";

const TURNS = 1_000;
const AT_ONCE = 50;
/** From one server's restart to the next one's kill. */
const CALM_MS = 2_500;

const runs = { page: new Map<string, number>(), server: new Map<string, number>() };

function count(where: keyof typeof runs, conversationId = ""): void {
  runs[where].set(conversationId, (runs[where].get(conversationId) ?? 0) + 1);
}

const ledger = await listen((incoming, response) => {
  count("server", incoming.url?.slice(1));
  response.end();
});
const postgres = await startPostgres({ durable: true });
const options = { database: await postgres.createDatabase(), ledgerUrl: ledger.url };
const servers = await Promise.all([0, 1, 2].map(() => startBenchServer(options)));

// Plain round-robin: it has no health checks and retries nothing.
let requests = 0;
const balancer = await listen((incoming, response) => {
  const { url } = servers[requests++ % servers.length] as BenchServer;
  const { method, headers } = incoming;
  const upstream = request(url + incoming.url, { method, headers }, (reply) => {
    pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers), () => {});
  });
  upstream.on("error", () => response.destroy());
  incoming.pipe(upstream);
});

balancer.server.keepAliveTimeout = 75_000;

const finished = new AbortController();
let kills = 0;

async function killInTurn(): Promise<void> {
  for (await setTimeout(CALM_MS); !finished.signal.aborted; kills++) {
    const index = kills % servers.length;
    await servers[index]?.kill();
    servers[index] = await startBenchServer(options);
    await setTimeout(CALM_MS);
  }
}

async function takeTurn(index: number): Promise<Record<string, boolean>> {
  const client = new AgentClient({ baseUrl: balancer.url });
  // Each kill cuts some first messages, which the client warns of and sends again.
  client.on("warning", () => {});
  client.registerFunction("ping", (_, __, { conversationId }) => count("page", conversationId), {
    description: "Pings.",
  });
  let shown = "";
  let wasReset = false;
  client.on("message:chunk", ({ content }) => {
    shown += content;
  });
  client.on("message:reset", ({ content }) => {
    [shown, wasReset] = [content, true];
  });

  const text = Array.from({ length: 20 }, (_, word) => `${index}.${word}`).join(" ");
  const message = await client
    .sendMessage(text)
    .catch((error) => console.error(`Turn ${index}: ${error}`));
  client.destroy();
  const { status, content, parts = [], conversationId = "" } = message ?? {};
  const texts = parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
  const [, payment] = parts.flatMap((part) => (part.type === "call" ? [part.call] : []));
  const isUnknown = payment?.status === "unknown";
  return {
    done: status === "DONE",
    whole: texts.length === 2 && texts.every((one) => one === text) && shown === content,
    pageOnce: runs.page.get(conversationId) === 1,
    serverAccounted: isUnknown || runs.server.get(conversationId) === 1,
    isUnknown,
    wasReset,
  };
}

const started = Date.now();
const killing = killInTurn();
const turns = await inParallel(TURNS, AT_ONCE, takeTurn);
const seconds = Math.round((Date.now() - started) / 1000);
finished.abort();
await killing;
await Promise.all(servers.map((server) => server.kill()));
await Promise.all([balancer.close(), ledger.close(), postgres.close()]);

function report(label: string, figure: number, isMet = true): void {
  console.log(`${label.padEnd(64)}${figure}${isMet ? "" : "  MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

const total = (key: string): number => turns.filter((turn) => turn[key]).length;
const twice = [...runs.page.values(), ...runs.server.values()].filter((n) => n > 1).length;
report(`Servers killed in ${seconds} s`, kills, kills > 0);
report(
  "Turns whose text was discarded and written again",
  total("wasReset"),
  total("wasReset") > 0,
);
report("Server calls reported as outcome unknown", total("isUnknown"));
report("Calls that ran twice", twice, twice === 0);
for (const [label, key] of [
  ["Turns that ended as DONE", "done"],
  ["Turns whose text was whole, stored and streamed", "whole"],
  ["Page calls that ran once", "pageOnce"],
  ["Server calls that ran once, or were reported as unknown", "serverAccounted"],
] as const) {
  report(label, total(key), total(key) === TURNS);
}
