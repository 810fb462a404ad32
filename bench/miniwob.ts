// Scripted solvers do MiniWoB++ tasks through `readPage` and `actOnPage` alone. This measures the
// two functions, and not a model: each solver was written for its kind of task.
// Usage: npx tsx bench/miniwob.ts FOLDER [--seeds 10] [--first-seed 1] [--tabs 6] [--log] [KIND...]
// FOLDER is MiniWoB++'s `html` folder, with `core`, `common` and `miniwob` in it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import express from "express";
import { launchBrowser } from "../e2e/support/browser.js";
import { listen } from "../e2e/support/listen.js";
import { type Episode, loadTask, runEpisode } from "./miniwob/episode.js";
import { NOT_TRIED } from "./miniwob/not-tried.js";
import { SOLVERS } from "./miniwob/solvers/index.js";

const TARGET = 0.95;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "10" },
    "first-seed": { type: "string", default: "1" },
    tabs: { type: "string", default: "6" },
    log: { type: "boolean", default: false },
  },
});
const [folder, ...chosen] = positionals;
if (!folder) throw new Error("Usage: npx tsx bench/miniwob.ts FOLDER [KIND...]");
const kinds = chosen.length > 0 ? chosen : Object.keys(SOLVERS);
const unsolved = kinds.filter((kind) => !(kind in SOLVERS));
if (unsolved.length > 0) throw new Error(`There is no solver for ${unsolved.join(", ")}.`);

const seeds = Array.from(
  { length: Number(options.seeds) },
  (_, index) => index + Number(options["first-seed"]),
);
const waiting = kinds.toReversed();
const episodes: Episode[] = [];

const site = await listen(express().use(express.static(folder)));
const browser = await launchBrowser();
async function work() {
  const page = await browser.newPage({
    viewport: { width: 500, height: 400 },
    reducedMotion: "reduce",
  });
  for (let kind = waiting.shift(); kind; kind = waiting.shift()) {
    await loadTask(page, site.url, kind);
    let solved = 0;
    for (const seed of seeds) {
      const episode = await runEpisode(page, kind, seed);
      episodes.push(episode);
      if (episode.isSolved) {
        solved++;
        continue;
      }
      console.log(`FAILED ${kind}, seed ${seed}: ${episode.ending}`);
      if (options.log) console.log(episode.log.join("\n"));
      await loadTask(page, site.url, kind);
    }
    console.log(`${kind}: ${solved} of ${seeds.length}`);
  }
}
await Promise.all(Array.from({ length: Number(options.tabs) }, work));
await Promise.all([browser.close(), site.close()]);

const solved = episodes.filter(({ isSolved }) => isSolved);
const uses: Record<string, number> = {};
for (const action of solved.flatMap(({ actions }) => actions))
  uses[action] = (uses[action] ?? 0) + 1;
console.log("Actions in the solved episodes:", uses);

if (chosen.length === 0) {
  for (const [reason, names] of Object.entries(NOT_TRIED))
    console.log(`${reason}: ${names.join(", ")}`);
  const known = [...kinds, ...Object.values(NOT_TRIED).flat()];
  const files = readdirSync(join(folder, "miniwob")).map((file) => file.replace(/\.html$/, ""));
  const others = files.filter((kind) => !known.includes(kind));
  if (others.length > 0) console.log(`Not known to this benchmark: ${others.join(", ")}`);
}

const share = solved.length / episodes.length;
console.log(
  `${solved.length} of ${episodes.length} episodes of ${kinds.length} kinds: ${(share * 100).toFixed(1)}%`,
);
process.exitCode = share >= TARGET ? 0 : 1;
