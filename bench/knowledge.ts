// What 5,000 help pages add to a turn, and how long indexing them holds up the event loop.
// Usage: node --expose-gc --import tsx bench/knowledge.ts [pages]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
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

async function timeTurn(
  { client }: TestAgent,
  message: string,
  hasPages: boolean,
): Promise<number> {
  client.newConversation();
  const start = performance.now();
  const { sources } = await client.sendMessage(message);
  if (hasPages && !sources) throw new Error("The answer has no source.");
  return performance.now() - start;
}

function heapMegabytes(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

function report(label: string, ms: number): void {
  const verdict = `at most ${MOST_MS}: ${ms <= MOST_MS ? "met" : "MISSED"}`;
  console.log(`${label.padEnd(50)}${ms.toFixed(1)} ms  (${verdict})`);
  if (ms > MOST_MS) process.exitCode = 1;
}

const folder = mkdtempSync(join(tmpdir(), "pagehand-help-"));
writePages(folder);
const without = startAgent();
await timeTurn(without, "Hello", false);

const heapBefore = heapMegabytes();
const withPages = startAgent(folder);
const delay = monitorEventLoopDelay({ resolution: 1 });
const start = performance.now();
delay.enable();
await withPages.server.ready();
delay.disable();
const seconds = ((performance.now() - start) / 1000).toFixed(1);
const megabytes = Math.round(heapMegabytes() - heapBefore);
console.log(`Indexed ${PAGES} pages in ${seconds} s, into ${megabytes} MB`);
report("Longest stall while indexing", delay.max / 1e6);

// The two take turns, so that load affects them alike.
const added: number[] = [];
for (let turn = 0; turn < TURNS; turn++) {
  const message = words(turn % 10 === 0 ? 200 : 8);
  added.push(
    (await timeTurn(withPages, message, true)) - (await timeTurn(without, message, false)),
  );
}
added.sort((a, b) => a - b);
report("Added to a turn, median", added[TURNS / 2] as number);
report("Added to a turn, 95th percentile", added[TURNS * 0.95] as number);

await Promise.all([without.close(), withPages.close()]);
rmSync(folder, { recursive: true });
