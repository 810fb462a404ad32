// Real processes that are frozen or killed after each response, behind a real PgBouncer.
// `bench/serverless.ts` takes 200 turns on each of these hosts.
import { afterAll, beforeAll, expect, test } from "vitest";
import { startPgBouncer } from "../support/pgbouncer.js";
import { startPostgres } from "../support/postgres.js";
import { takeTurns } from "./take-turns.js";

let postgres = null;
let pooler = null;
beforeAll(async () => {
  postgres = await startPostgres();
  pooler = await startPgBouncer(postgres);
});
afterAll(async () => {
  await pooler.close();
  await postgres.close();
});

async function run(options) {
  const database = pooler.pooled(await postgres.createDatabase());
  return takeTurns({ turns: 4, atOnce: 2, cutShare: 1, seed: "1", database, ...options });
}

test("with waitUntil, a step whose response is cut off finishes before the freeze", async () => {
  // No takeover could rescue a step within the test's time.
  const report = await run({ afterwards: "freeze", waits: true, leaseMs: 600_000 });
  expect(report).toMatchObject({ wrong: [], ranTwice: 0, rewritten: 0, unknown: 0 });
  expect(report.cuts).toBeGreaterThan(0);
});

test.each([
  ["freeze", 4],
  ["kill", 1],
])("on a host that does %s an instance at once, turns end right", async (afterwards, turns) => {
  const report = await run({ afterwards, waits: false, leaseMs: 1_500, turns });
  expect(report).toMatchObject({ wrong: [], ranTwice: 0 });
  expect(report.cuts).toBeGreaterThan(0);
});
