// npm run chaos -- [--turns 500] [--seed 1,2,3] [--lanes 3] [--engine firefox] [--without-journal]
//
// Each seed plays `--turns` turns. Its result is printed as one line of JSON as soon as it ends, so
// a crash loses only the seed under way. The sum of all seeds comes last.
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildSandbox } from "../../scripts/build-sandbox.js";
import { buildScriptThread } from "../../scripts/build-script-thread.js";
import { sumResults } from "./audit/result.js";
import { runChaos } from "./run-chaos.js";

const { values } = parseArgs({
  options: {
    turns: { type: "string", default: "500" },
    seed: { type: "string", default: "1" },
    lanes: { type: "string", default: "3" },
    engine: { type: "string", default: "chromium" },
    "without-journal": { type: "boolean", default: false },
  },
});
const [turns, lanes] = [Number(values.turns), Number(values.lanes)];
if (![turns, lanes].every((value) => Number.isInteger(value) && value > 0))
  throw new Error("--turns and --lanes must be whole numbers above 0.");

// All else is bundled from the source.
if (!existsSync(new URL("../../src/sandbox/worker-source.js", import.meta.url)))
  await buildSandbox();
if (!existsSync(new URL("../../src/server/tools/script-thread-source.js", import.meta.url)))
  await buildScriptThread();

const results = [];
for (const seed of values.seed.split(",")) {
  let played = 0;
  function onProgress({ counts, faults }) {
    played += counts.turns ?? 0;
    console.error(`Seed ${seed}: ${played} of ${turns} turns`);
    for (const fault of faults) console.error(JSON.stringify(fault, null, 2));
  }
  const journal = !values["without-journal"];
  const result = await runChaos({ turns, lanes, seed, engine: values.engine, journal, onProgress });
  console.log(JSON.stringify({ seed, ...result }));
  results.push(result);
}

const { counts, faults } = sumResults(results);
console.table(Object.fromEntries(Object.entries(counts).sort()));
console.log(`Faults: ${faults.length}`);
for (const { kind, where } of faults) console.log(`${where}: ${kind}`);
process.exitCode = faults.length > 0 ? 1 : 0;
