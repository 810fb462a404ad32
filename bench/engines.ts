// Turns with two full navigations and a script, in each engine. Exits with 1 unless all end right.
// Usage: [ENGINES=webkit] npx tsx bench/engines.ts [turns]
import { playJourneys } from "../e2e/engines/journeys.js";
import { ENGINES, launchEngine } from "../e2e/support/engines/index.js";
import { buildSandbox } from "../scripts/build-sandbox.js";

const turns = Number(process.argv[2] ?? 50);
if (!Number.isInteger(turns) || turns < 1)
  throw new Error("The number of turns must be a whole number above 0.");

// All else is bundled from the source.
await buildSandbox();

for (const name of ENGINES) {
  const browser = await launchEngine(name);
  const { wrongTurns, problems, hasCache } = await playJourneys(browser, turns).finally(
    browser.close,
  );
  const cache = `the back/forward cache ${hasCache ? "is on" : "is OFF"}`;
  console.log(`${name}: ${turns - wrongTurns.length} of ${turns} turns ended right; ${cache}`);
  for (const fault of [...wrongTurns, ...problems]) console.log(`  ${JSON.stringify(fault)}`);
  if (wrongTurns.length > 0 || problems.length > 0 || !hasCache) process.exitCode = 1;
}
