// How much memory 10,000 waiting turns add to a server.
// Usage: npx tsx bench/waiting-turns.ts
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { answering, answerOf, connect, opening } from "../e2e/server/api.js";
import { inParallel, startBenchServer } from "./bench-server.js";

const TURNS = 10_000;
const WARM_UP = 2_000;
const TARGET_MB = 20;

const folder = mkdtempSync(join(tmpdir(), "pagehand-bench-"));
const server = await startBenchServer({ database: join(folder, "pagehand.db") });

/** Starts a turn as a new visitor. Returns what finishes it, and says whether its answer was right. */
async function startWaiting(index: number): Promise<() => Promise<boolean>> {
  const [user, start] = [connect(server.url), opening(`ping ${index} `.padEnd(2_000, "x"))];
  const { turn } = await user.turn(start);
  if (turn?.status !== "WAITING") throw new Error(`Turn ${index} isn't waiting.`);
  return async () => answerOf((await user.turn(answering(start, index))).turn) === `Got ${index}.`;
}

try {
  // Whole turns first, so that compiled code and filled caches aren't put down to waiting.
  await inParallel(WARM_UP, 8, async (index) => (await startWaiting(index))());
  const before = await server.memory();
  const waiting = await inParallel(TURNS, 8, startWaiting);
  const after = await server.memory();
  const finished = await inParallel(TURNS / 10, 8, async (index) => waiting[index * 10]?.());

  const added = (kind: "rss" | "heapUsed"): number => (after[kind] - before[kind]) / 1e6;
  const right = finished.filter(Boolean).length;
  const met =
    added("rss") < TARGET_MB && added("heapUsed") < TARGET_MB && right === finished.length;
  console.log(`${TURNS} waiting turns of 2,000 characters, after ${WARM_UP} whole ones, on SQLite`);
  console.log(
    `Resident memory: ${(before.rss / 1e6).toFixed(1)} MB, then ${(after.rss / 1e6).toFixed(1)} MB`,
  );
  console.log(
    `Added: ${added("rss").toFixed(1)} MB resident, ${added("heapUsed").toFixed(1)} MB of heap`,
  );
  console.log(
    `Every tenth was then finished, with the right answer: ${right} of ${finished.length}`,
  );
  console.log(`Under ${TARGET_MB} MB: ${met ? "met" : "MISSED"}`);
  if (!met) process.exitCode = 1;
} finally {
  await server.kill();
  rmSync(folder, { recursive: true });
}
