// How much memory one user can make a server hold, by asking for a 9 MB turn and not reading it.
// Usage: npx tsx bench/stalled-readers.ts
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type ClientRequest, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect, opening } from "../e2e/server/api.js";
import { type BenchServer, startBenchServer } from "./bench-server.js";

const STEPS = 6;
const RESULT = "x".repeat(47_000);
const FEW = 5;
const TARGET_RATIO = 1.5;

const folder = mkdtempSync(join(tmpdir(), "pagehand-bench-"));
const secret = randomUUID();
const start = opening("hoard");

async function withServer<Result>(work: (server: BenchServer) => Promise<Result>): Promise<Result> {
  const database = join(folder, "pagehand.db");
  const server = await startBenchServer({ database, nodeFlags: ["--max-old-space-size=512"] });
  return work(server).finally(() => server.kill());
}

/** Leaves a turn waiting, with the results of `STEPS` steps in it. */
async function growTurn({ url }: BenchServer): Promise<void> {
  const user = connect(url, { secret });
  let { turn } = await user.turn(start);
  for (let from = 0; from < STEPS; from++) {
    const calls: { id: string }[] = turn.steps.at(-1).calls;
    const results = calls.map(({ id }) => [id, { status: "success", result: RESULT }]);
    ({ turn } = await user.turn({ ...start.ids, from, results: Object.fromEntries(results) }));
  }
  if (turn.status !== "WAITING") throw new Error(`The turn is ${turn.status}.`);
}

/** Resolves once the server has begun to answer, or has cut the request off. Nothing is read. */
async function stall(url: string, body: object | undefined): Promise<ClientRequest> {
  const headers = { "content-type": "application/json", "pagehand-visitor": secret };
  const sent = request(url, { method: body ? "POST" : "GET", headers });
  sent.on("error", () => {}).end(JSON.stringify(body));
  await once(sent, "response").catch(() => {});
  return sent;
}

/** In a new server. Returns the megabytes that it holds in the end, and its peak. */
function measure(count: number, path: string, body?: object): Promise<[number, number]> {
  return withServer(async (server) => {
    await connect(server.url, { secret }).list();
    const before = await server.memory();
    const url = `${server.url}/chat/v1${path}`;
    const readers = await Promise.all(Array.from({ length: count }, () => stall(url, body)));
    const { turns } = await connect(server.url, { secret }).read(start);
    if (turns?.[0].steps.length !== STEPS + 1)
      throw new Error("A reader who reads got too little.");
    const after = await server.memory();
    for (const reader of readers) reader.destroy();
    const held = after.heapUsed + after.external - before.heapUsed - before.external;
    return [held / 1e6, after.peakRss / 1e6];
  });
}

try {
  await withServer(growTurn);
  for (const [many, label, path, body] of [
    [60, "conversation", `/conversations/${start.conversationId}`, undefined],
    [150, "/watch", "/watch", start.ids],
  ] as const) {
    const [heldByFew] = await measure(FEW, path, body);
    const [held, peak] = await measure(many, path, body);
    const met = held <= TARGET_RATIO * heldByFew;
    console.log(
      `${many} stalled ${label} readers hold ${held.toFixed(0)} MB, with a peak of ${peak.toFixed(0)} MB resident. ` +
        `That is ${(held / heldByFew).toFixed(2)} of what ${FEW} hold, at most ${TARGET_RATIO}: ${met ? "met" : "MISSED"}`,
    );
    if (!met) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
