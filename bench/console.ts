// What each view of the console takes with a million turns, against ten thousand, in both stores,
// and what a chat turn takes meanwhile. It needs about ten minutes and 10 GB of disk.
// Usage: npx tsx bench/console.ts [--turns 1000000] [--generated 100000] [SMALL LARGE]
// SMALL and LARGE are two databases to use instead. They are filled if they are empty, and kept.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setImmediate, setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type AgentServer, createAgentServer } from "pagehand/server";
import { call, scriptedModel } from "pagehand/testing";
import { answering, answerOf, connect, opening } from "../e2e/server/api.js";
import { silentLogger } from "../e2e/support/agent.js";
import { fillDatabase, withDatabase } from "../e2e/support/console-data/fill-database.js";
import { startPostgres } from "../e2e/support/postgres.js";
import { buildDatabase } from "./console/build-database.js";

const SMALL_TURNS = 10_000;
const TARGET = 3;
const WARM_UP = 5;
const ROUNDS = 21;
const CHAT_TURNS = 60;
const UNRECORDED_TURNS = 3_000;
const PAGE = 50;

const daysAgo = (days: number): string =>
  new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const ALL = `from=${daysAgo(90)}`;

/** Without a range, a view has the last 30 days. */
const VIEWS = [
  "session",
  "overview",
  `overview?${ALL}`,
  `overview?${ALL}&tenant=shop-harbour`,
  "functions",
  `functions?${ALL}`,
  "gaps",
  `gaps?${ALL}`,
  `gaps?${ALL}&tenant=shop-harbour`,
  "conversations",
  `conversations?from=${daysAgo(80)}&to=${daysAgo(50)}`,
  `conversations?${ALL}&q=order`,
  `conversations?${ALL}&q=felt+jar`,
  `conversations?${ALL}&q=配送`,
  `conversations?${ALL}&q=zeppelin`,
  `conversations?${ALL}&user=user-100`,
  `conversations?${ALL}&ending=ERROR`,
  `conversations?${ALL}&function=order.refund&tenant=shop-harbour&feedback=down`,
  `conversations?${ALL}&q=refund+coupon&tenant=shop-outlet&ending=ERROR&feedback=down`,
  `conversations?${ALL}&q=refund+coupon+carrier+linen`,
  `conversations?${ALL}&q=stock&function=order.refund&ending=CANCELED&feedback=up`,
  `conversations?${ALL}&q=order+zeppelin`,
  `conversations?${ALL}&q=zeppelin&tenant=shop-harbour`,
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    turns: { type: "string", default: "1000000" },
    generated: { type: "string", default: "100000" },
  },
});
const largeTurns = Number(values.turns);
const generated = Math.min(Number(values.generated), largeTurns);

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] as number;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  // As a socket would, so that one request after another can't keep timers from running.
  await setImmediate();
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function view(agent: AgentServer, path: string) {
  const response = await agent.fetch(new Request(`http://localhost/console/api/${path}`));
  if (!response.ok) throw new Error(`${path} failed: ${await response.text()}`);
  return response.json();
}

function countTurns(location: string): Promise<number> {
  return withDatabase(location, async ({ db }) => {
    const query = db.selectFrom("pagehand_turns").select(db.fn.countAll<number>().as("turns"));
    return (await query.executeTakeFirstOrThrow()).turns;
  });
}

function startAgent(database: string, retentionDays?: number): AgentServer {
  return createAgentServer({
    database,
    retentionDays,
    model: scriptedModel(({ step }) => (step === 0 ? call("ping") : "Got pong.")),
    console: { authorize: () => true, prices: { "*": { input: 3, output: 15 } } },
    limits: { turnsPerMinute: 0 },
    logger: silentLogger,
  });
}

async function serve(database: string, turns: number): Promise<AgentServer> {
  if ((await countTurns(database)) === 0)
    await buildDatabase(database, turns, Math.min(turns, generated));
  const agent = startAgent(database);
  while ((await view(agent, "session")).isCatchingUp);
  const { totals } = await view(agent, `overview?from=${daysAgo(400)}&to=${daysAgo(-1)}`);
  const stored = await countTurns(database);
  // More are counted where an earlier run has deleted some.
  if (totals.turns < stored) throw new Error(`${totals.turns} of ${stored} turns are counted.`);
  console.log(`${stored} turns of ${totals.users} users`);
  return agent;
}

async function compareViews(agents: AgentServer[]): Promise<void> {
  const transcripts = await Promise.all(
    agents.map(async (agent) => {
      const { conversations } = await view(agent, "conversations?function=order.refund&limit=200");
      return `conversations/${conversations.find(({ turns }) => turns === 3).id}`;
    }),
  );
  console.log("   small    large  ratio");
  for (const paths of [...VIEWS.map((path) => [path, path]), transcripts]) {
    const sides = agents.map((agent, side) => ({
      agent,
      path: paths[side] ?? "",
      times: [] as number[],
    }));
    // In turns, so that whatever else the machine does falls on both alike.
    for (let round = -WARM_UP; round < ROUNDS; round++) {
      for (const { agent, path, times } of round % 2 ? sides : sides.toReversed()) {
        const ms = await timed(() => view(agent, path));
        if (round >= 0) times.push(ms);
      }
    }
    const [small = 0, large = 0] = sides.map(({ times }) => median(times));
    const isMet = large / small <= TARGET;
    const figures = [small, large].map((ms) => `${ms.toFixed(1).padStart(5)} ms`).join(" ");
    console.log(`${figures}  ${(large / small).toFixed(2)}  ${paths[0]}${isMet ? "" : "  MISSED"}`);
    if (!isMet) process.exitCode = 1;
  }
}

/** One request of a search may stop early. This is what it takes to fill the page or reach the end. */
async function followSearches(agent: AgentServer): Promise<void> {
  for (const path of VIEWS) {
    let page = await view(agent, path);
    if (!page.searchedBackTo) continue;
    let [requests, found] = [0, 0];
    const ms = await timed(async () => {
      for (let cursor = ""; page.searchedBackTo; cursor = `&cursor=${page.next}`) {
        page = await view(agent, `${path}&limit=${PAGE - found}${cursor}`);
        found += page.conversations.length;
        requests++;
      }
    });
    console.log(`${found} found in ${requests} requests and ${ms.toFixed(0)} ms  ${path}`);
  }
}

/** Times turns with one call for as long as `goesOn` says. */
async function timeChat(
  when: string,
  agent: AgentServer,
  goesOn: (turns: number) => boolean,
): Promise<void> {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const times: number[] = [];
  while (goesOn(times.length)) {
    const [user, start] = [connect(agent), opening("ping")];
    const ms = await timed(async () => {
      await user.turn(start);
      const { turn } = await user.turn(answering(start));
      if (answerOf(turn) !== "Got pong.") throw new Error("A turn went wrong.");
    });
    times.push(ms);
    await setTimeout(30);
  }
  delay.disable();
  console.log(
    `A chat turn ${when}: a median of ${median(times).toFixed(0)} ms and at most ${Math.max(...times).toFixed(0)} ms ` +
      `in ${times.length}. The event loop was held for at most ${(delay.max / 1e6).toFixed(0)} ms.`,
  );
}

async function measureStalls(agent: AgentServer, location: string): Promise<void> {
  await timeChat("by itself", agent, (turns) => turns < CHAT_TURNS);

  let isViewing = true;
  const viewing = (async () => {
    while (isViewing) for (const path of VIEWS) await timed(() => view(agent, path));
  })();
  await timeChat("while views are read without a pause", agent, (turns) => turns < CHAT_TURNS);
  isViewing = false;
  await viewing;

  await fillDatabase(location, { turns: UNRECORDED_TURNS, days: 1, seed: Date.now() });
  let isCatchingUp = true;
  const catchingUp = timed(async () => {
    while (isCatchingUp) ({ isCatchingUp } = await view(agent, "session"));
  });
  await timeChat("while the ledger catches up", agent, () => isCatchingUp);
  console.log(
    `It recorded ${Math.round(UNRECORDED_TURNS / ((await catchingUp) / 1000))} turns a second.`,
  );
}

async function measureDeletions(agent: AgentServer, location: string): Promise<void> {
  async function timeChatWhile(
    when: string,
    server: AgentServer,
    work: () => Promise<void>,
  ): Promise<void> {
    const before = await countTurns(location);
    let [isDeleting, chatTurns] = [true, 0];
    const deleting = timed(work).finally(() => {
      isDeleting = false;
    });
    await timeChat(when, server, (turns) => {
      chatTurns = turns;
      return isDeleting;
    });
    const deleted = before + chatTurns - (await countTurns(location));
    console.log(`It deleted ${deleted} turns in ${((await deleting) / 1000).toFixed(1)} s.`);
  }

  await timeChatWhile("while a large user is deleted", agent, () => agent.deleteUser("user-101"));
  const { oldest } = await withDatabase(location, ({ db }) => {
    const oldest = db.fn.min<number>("updated_at").as("oldest");
    return db.selectFrom("pagehand_conversations").select(oldest).executeTakeFirstOrThrow();
  });
  const retaining = startAgent(location, (Date.now() - oldest) / 86_400_000 - 1);
  await timeChatWhile("while retention deletes a day", retaining, () => retaining.sweep());
  await retaining.close();
}

async function compare(store: string, small: string, large: string): Promise<void> {
  console.log(`\n${store}`);
  const agents = [await serve(small, SMALL_TURNS), await serve(large, largeTurns)] as const;
  await compareViews([...agents]);
  await followSearches(agents[1]);
  await measureStalls(agents[1], large);
  await measureDeletions(agents[1], large);
  await Promise.all(agents.map((agent) => agent.close()));
}

const [small, large] = positionals;
if (small && large) await compare("The given databases", small, large);
else {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-bench-"));
  const postgres = await startPostgres();
  try {
    await compare("SQLite", join(folder, "small.db"), join(folder, "large.db"));
    await compare("PostgreSQL", await postgres.createDatabase(), await postgres.createDatabase());
  } finally {
    await postgres.close();
    rmSync(folder, { recursive: true });
  }
}
