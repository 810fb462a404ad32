// Runs every property with fresh seeds, for a bounded time. Exits with 1 if any fails.
// Usage: npm run fuzz -- [--seconds 60] [--only PATTERN] [--seed NUMBER]
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { GROWTH } from "./growth.js";
import { PROPERTIES } from "./properties.js";

const { values } = parseArgs({
  options: {
    seconds: { type: "string", default: "60" },
    only: { type: "string", default: "" },
    seed: { type: "string", default: String(randomInt(2 ** 31)) },
  },
});
const [seconds, seed] = [Number(values.seconds), Number(values.seed)];
if (!(seconds > 0) || !Number.isInteger(seed))
  throw new Error("--seconds must be above 0, and --seed a whole number.");

const chosen = Object.entries({ ...PROPERTIES, ...GROWTH }).filter(([claim]) =>
  new RegExp(values.only, "i").test(claim),
);
if (chosen.length === 0) throw new Error(`No property's claim matches "${values.only}".`);

console.log(`Seed ${seed}. Inputs tried for each property:`);
for (const [claim, property] of chosen) {
  const result = await fc.check(property, {
    seed,
    numRuns: Infinity,
    interruptAfterTimeLimit: (1_000 * seconds) / chosen.length,
  });
  console.log(`${String(result.numRuns).padStart(8)}  ${claim}`);
  if (result.counterexample === null) continue;
  process.exitCode = 1;
  console.log(`FAILED for ${fc.stringify(result.counterexample)}\n${result.errorInstance}\n`);
}
