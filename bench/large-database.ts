// What a turn costs among 100,000 conversations, against one among 100, in both stores.
// Usage: npx tsx bench/large-database.ts
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";
import { answering, answerOf, connect, opening } from "../e2e/server/api.js";
import { queryPostgres, startPostgres } from "../e2e/support/postgres.js";
import { type BenchServer, startBenchServer } from "./bench-server.js";

const SIZES = [100, 100_000];
const WARM_UP = 50;
const TURNS = 200;
const TARGET = 1.5;
const COPIED = `revision, status, created_at, input_tokens, cached_input_tokens, output_tokens,
  thumbs_up, thumbs_down, body`;

interface Database {
  database: string;
  /** An SQL expression for 32 random hexadecimal digits. */
  randomId: string;
  run(text: string): Promise<unknown>;
}

/** Times a new visitor's turn with one call. Unless it is kept, it is deleted, so that the size holds. */
async function timeTurn({ url }: BenchServer, keep = false): Promise<number> {
  const [user, start] = [connect(url), opening("ping")];
  const began = performance.now();
  await user.turn(start);
  const { turn } = await user.turn(answering(start));
  const ms = performance.now() - began;
  if (answerOf(turn) !== "Got pong.") throw new Error("A turn went wrong.");
  if (!keep) await user.remove(start);
  return ms;
}

/** Copies the one real conversation under random ids and owners. One copy in ten is marked as waiting. */
function fill({ randomId, run }: Database, size: number): Promise<unknown> {
  const tomorrow = Date.now() + 86_400_000;
  return run(`
    create temporary table copies as
      with recursive numbers (n) as (select 2 union all select n + 1 from numbers where n < ${size})
      select n, ${randomId} as id, ${randomId} || ${randomId} as owner from numbers;
    insert into pagehand_conversations (id, owner, title, created_at, updated_at)
      select copies.id, copies.owner, title, created_at - n, updated_at - n
      from copies, pagehand_conversations;
    insert into pagehand_turns (id, conversation_id, position, due_at, ${COPIED})
      select ${randomId}, copies.id, 0, case when n % 10 = 0 then ${tomorrow} + n end, ${COPIED}
      from copies, pagehand_turns;
    insert into pagehand_catalog_keys (owner, key, hash, used_at)
      select copies.owner, key, hash, used_at from copies, pagehand_catalog_keys;`);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

async function compare(store: string, create: (size: number) => Promise<Database>): Promise<void> {
  const databases: Database[] = [];
  for (const size of SIZES) {
    const database = await create(size);
    const first = await startBenchServer(database);
    await timeTurn(first, true);
    await first.kill();
    await fill(database, size);
    databases.push(database);
  }
  const servers = await Promise.all(databases.map(startBenchServer));
  const sides = servers.map((server) => ({ server, times: [] as number[] }));
  // In turns, so that whatever else the machine does falls on both alike.
  for (let round = -WARM_UP; round < TURNS; round++) {
    for (const { server, times } of round % 2 ? sides : sides.toReversed()) {
      const ms = await timeTurn(server);
      if (round >= 0) times.push(ms);
    }
  }
  await Promise.all(sides.map(({ server }) => server.kill()));

  const [small = 0, large = 0] = sides.map(({ times }) => median(times));
  const met = large / small <= TARGET;
  console.log(
    `${store}: a median of ${small.toFixed(1)} ms among 100 conversations and ${large.toFixed(1)} ms among 100,000, ` +
      `${(large / small).toFixed(2)} times (at most ${TARGET}: ${met ? "met" : "MISSED"})`,
  );
  if (!met) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), "pagehand-bench-"));
const postgres = await startPostgres({ durable: true });
try {
  await compare("SQLite", async (size) => {
    const database = join(folder, `${size}.db`);
    const run = async (text: string): Promise<unknown> =>
      new Libsql(database, { timeout: 5_000 }).exec(text);
    return { database, run, randomId: "hex(randomblob(16))" };
  });
  await compare("PostgreSQL", async () => {
    const database = await postgres.createDatabase();
    const run = (text: string): Promise<unknown> => queryPostgres(database, text);
    return { database, run, randomId: "md5(random()::text)" };
  });
} finally {
  await postgres.close();
  rmSync(folder, { recursive: true });
}
