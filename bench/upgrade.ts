// The memory and the time that upgrading a database of schema 1 takes, at two sizes, in both stores.
// Usage: node scripts/build.js --quick && npx tsx bench/upgrade.ts
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import Libsql from "libsql";
import { queryPostgres, startPostgres } from "../e2e/support/postgres.js";

const SIZES = [10_000, 100_000];
const TARGET = 1.5;

/** Runs in a process of its own, so that its peak memory is the upgrade's. */
const UPGRADE = `
  import { createAgentServer } from "pagehand/server";
  const logger = { info() {}, warn() {}, error() {} };
  const agent = createAgentServer({ database: process.argv[1], model: { generate() {} }, logger });
  let megabytes = 0;
  const sampling = setInterval(() => {
    megabytes = Math.max(megabytes, process.memoryUsage.rss() / 2 ** 20);
  }, 20);
  const began = performance.now();
  await agent.ready();
  const seconds = (performance.now() - began) / 1000;
  clearInterval(sampling);
  console.log(JSON.stringify({ seconds, megabytes }));
  await agent.close();`;

interface Database {
  database: string;
  run(text: string): Promise<unknown>;
}

/** The released fixture, with copies of one of its finished turns. */
async function fill(store: string, { run }: Database, size: number): Promise<void> {
  await run(readFileSync(new URL(`../e2e/released/${store}.sql`, import.meta.url), "utf8"));
  await run(`
    insert into pagehand_turns (id, conversation_id, position, revision, document)
    with recursive numbers (n) as (select 100 union all select n + 1 from numbers where n < ${size + 99})
    select 'copy-' || n, conversation_id, n, revision,
      replace(replace(document, '"id":"' || id || '"', '"id":"copy-' || n || '"'),
        '"position":' || position, '"position":' || n)
    from numbers, (select * from pagehand_turns where document like '%"status":"DONE"%' limit 1) as one`);
}

async function compare(store: string, create: (size: number) => Promise<Database>): Promise<void> {
  const peaks: number[] = [];
  for (const size of SIZES) {
    const database = await create(size);
    await fill(store, database, size);
    const flags = ["--input-type=module", "--eval", UPGRADE, database.database];
    const { stdout } = await promisify(execFile)(process.execPath, flags);
    const { seconds, megabytes } = JSON.parse(stdout);
    console.log(
      `${store}: ${size} turns in ${seconds.toFixed(1)} s and ${megabytes.toFixed(0)} MB`,
    );
    peaks.push(megabytes);
  }
  const [small = 0, large = 0] = peaks;
  const met = large / small <= TARGET;
  console.log(
    `${store}: ${(large / small).toFixed(2)} times the memory (at most ${TARGET}: ${met ? "met" : "MISSED"})`,
  );
  if (!met) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), "pagehand-bench-"));
const postgres = await startPostgres({ durable: true });
try {
  await compare("sqlite", async (size) => {
    const database = join(folder, `${size}.db`);
    const run = async (text: string): Promise<unknown> => new Libsql(database).exec(text);
    return { database, run };
  });
  await compare("postgres", async () => {
    const database = await postgres.createDatabase();
    return { database, run: (text) => queryPostgres(database, text) };
  });
} finally {
  await postgres.close();
  rmSync(folder, { recursive: true });
}
