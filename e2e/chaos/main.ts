// npm run chaos -- [--turns 500] [--seed 1] [--lanes 3] [--without-journal]
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildSandbox } from "../../scripts/build-sandbox.js";
import { buildScriptThread } from "../../scripts/build-script-thread.js";
import { runChaos } from "./run-chaos.js";

const { values } = parseArgs({
  options: {
    turns: { type: "string", default: "500" },
    seed: { type: "string", default: "1" },
    lanes: { type: "string", default: "3" },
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

let played = 0;
const result = await runChaos({
  turns,
  lanes,
  seed: values.seed,
  journal: !values["without-journal"],
  onProgress(part) {
    played += part.turns;
    console.error(`${played} of ${turns} turns`, ...part.faults);
  },
});
console.log(JSON.stringify(result, null, 2));
process.exitCode = result.faults.length > 0 ? 1 : 0;
