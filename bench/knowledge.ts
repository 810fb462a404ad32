// What 5,000 help pages add to a turn, and how long indexing them holds up the event loop.
// Usage: node --expose-gc --import tsx bench/knowledge.ts [pages]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "../e2e/chaos/seeded-random.js";
import { call, createTestAgent, scriptedModel, type TestAgent } from "../src/testing/index.js";

const PAGES = Number(process.argv[2] ?? 5_000);
const SECTIONS = 5;
const VOCABULARY = 30_000;
const TURNS = 200;
const MOST_MS = 50;

const random = seededRandom("knowledge");

/** By Zipf's law, as in real text: a few words are on most pages, and most words are rare. */
function word(): string {
  const rank = Math.floor(VOCABULARY ** (random.below(1e6) / 1e6));
  const syllable = (digit: string): string =>
    ["ba", "ko", "mi", "tu", "ren", "lo", "fa", "dri", "pu", "nak"][Number(digit)] as string;
  return String(rank + 10).replace(/\d/g, syllable);
}

function words(count: number): string {
  return Array.from({ length: count }, word).join(" ");
}

/** Every fifth page is HTML, inside a site's navigation. One more is a manual of 2 MB. */
function writePages(folder: string): void {
  const navigation = `<nav>${'<a href="/help">Help</a>'.repeat(200)}</nav>`;
  for (let page = 0; page < PAGES; page++) {
    const sections = Array.from({ length: SECTIONS }, () => [words(3), words(80)]);
    const topic = join(folder, `topic-${page % 50}`);
    mkdirSync(topic, { recursive: true });
    if (page % 5 === 0) {
      const body = sections.map(([heading, text], n) => `<h2 id="s${n}">${heading}</h2><p>${text}`);
      const html = `${navigation}<main><h1>${words(4)}</h1>${body.join("")}</main>`;
      writeFileSync(join(topic, `${page}.html`), html);
    } else {
      const body = sections.map(([heading, text]) => `## ${heading}\n\n${text}\n\n`);
      writeFileSync(join(topic, `${page}.md`), `---\ntitle: ${words(4)}\n---\n${body.join("")}`);
    }
  }
  const chapters = Array.from({ length: 3_000 }, () => `## ${words(3)}\n\n${words(80)}\n\n`);
  writeFileSync(join(folder, "manual.md"), chapters.join(""));
}

/** Each turn has the message's own matches, a search, and an answer with a link. */
function startAgent(folder?: string): TestAgent {
  const model = scriptedModel(({ step, userText }) =>
    step === 0 ? call("search_docs", { query: userText }) : "See [this](/help/topic-1/1).",
  );
  return createTestAgent({
    model,
    knowledge: folder && { folder, baseUrl: "/help" },
    limits: { busyMsPerMinute: 0 },
  });
}

/** In ms. On a busy machine, the clock also counts the time that other programs take. */
interface Times {
  clock: number;
  cpu: number;
}

function now(): Times {
  const { user, system } = process.cpuUsage();
  return { clock: performance.now(), cpu: (user + system) / 1000 };
}

function minus(a: Times, b: Times): Times {
  return { clock: a.clock - b.clock, cpu: a.cpu - b.cpu };
}

async function timeTurn({ client }: TestAgent, message: string, hasPages: boolean): Promise<Times> {
  client.newConversation();
  const start = now();
  const { sources } = await client.sendMessage(message);
  if (hasPages && !sources) throw new Error("The answer has no source.");
  return minus(now(), start);
}

/** The time between each two ticks of a timer that should tick every millisecond. */
async function stallsDuring(work: Promise<void>): Promise<Times[]> {
  const stalls: Times[] = [];
  let last = now();
  const timer = setInterval(() => {
    stalls.push(minus(now(), last));
    last = now();
  }, 1);
  await work;
  clearInterval(timer);
  return stalls;
}

function heapMegabytes(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

function report(label: string, samples: Times[], quantile: number): void {
  const [clock = 0, cpu = 0] = (["clock", "cpu"] as const).map(
    (kind) =>
      samples.map((times) => times[kind]).sort((a, b) => a - b)[
        Math.floor((samples.length - 1) * quantile)
      ],
  );
  const verdict = `at most ${MOST_MS}: ${clock <= MOST_MS ? "met" : "MISSED"}`;
  console.log(
    `${label.padEnd(36)}${clock.toFixed(1)} ms (${verdict}), ${cpu.toFixed(1)} ms of CPU`,
  );
  if (clock > MOST_MS) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), "pagehand-help-"));
writePages(folder);
const without = startAgent();
await timeTurn(without, "Hello", false);

const heapBefore = heapMegabytes();
const withPages = startAgent(folder);
const start = now();
const stalls = await stallsDuring(withPages.server.ready());
const { clock, cpu } = minus(now(), start);
const megabytes = Math.round(heapMegabytes() - heapBefore);
console.log(
  `Indexed ${PAGES} pages in ${Math.round(clock)} ms (${Math.round(cpu)} of CPU), into ${megabytes} MB`,
);
report("Longest stall while indexing", stalls, 1);

// The two take turns, so that load affects them alike.
const added: Times[] = [];
for (let turn = 0; turn < TURNS; turn++) {
  const message = words(turn % 10 === 0 ? 200 : 8);
  added.push(
    minus(await timeTurn(withPages, message, true), await timeTurn(without, message, false)),
  );
}
report("Added to a turn, median", added, 0.5);
report("Added to a turn, 95th percentile", added, 0.95);

await Promise.all([without.close(), withPages.close()]);
rmSync(folder, { recursive: true });
