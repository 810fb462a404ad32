// 200 turns on each of three simulated serverless hosts, behind PgBouncer in transaction mode.
// About a quarter of the responses are cut off in mid-step. The lease is 3 s, to keep the run short.
// Usage: npx tsx bench/serverless.ts [turns]
import { takeTurns } from "../e2e/serverless/take-turns.js";
import { startPgBouncer } from "../e2e/support/pgbouncer.js";
import { startPostgres } from "../e2e/support/postgres.js";

const turns = Number(process.argv[2] ?? 200);

const HOSTS = {
  "Frozen after waitUntil": { afterwards: "freeze", waits: true },
  "Frozen at once": { afterwards: "freeze", waits: false },
  "Killed at once": { afterwards: "kill", waits: false },
};

const postgres = await startPostgres({ durable: true });
const pooler = await startPgBouncer(postgres);
const table: Record<string, object> = {};
for (const [name, host] of Object.entries(HOSTS)) {
  const database = pooler.pooled(await postgres.createDatabase());
  const run = { turns, atOnce: 6, cutShare: 0.25, seed: "1", leaseMs: 3_000 };
  const { wrong, ...counts } = await takeTurns({ ...run, ...host, database });
  table[name] = { right: `${turns - wrong.length} of ${turns}`, ...counts };
  for (const turn of wrong) console.error(name, turn);
  if (wrong.length > 0 || counts.ranTwice > 0) process.exitCode = 1;
}
console.table(table);
await pooler.close();
await postgres.close();
