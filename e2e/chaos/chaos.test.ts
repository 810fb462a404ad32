import { expect, it } from "vitest";
import { runChaos } from "./run-chaos.js";

it("finishes every turn under chaos, with nothing lost or run twice", async () => {
  const { counts, faults } = await runChaos({ turns: 10, seed: "8", lanes: 2 });
  expect(faults).toEqual([]);
  expect(counts).toMatchObject({
    "turns done": 10,
    "answers regenerated": 2,
    "messages edited": 2,
  });
  expect(counts.starts).toBeGreaterThan(10);
  // How a call ends is up to the clock, so this asks only that each kind was played.
  const played = Object.keys(counts).map((name) => name.split(":")[0]);
  expect(played).toEqual(
    expect.arrayContaining([
      ...["script", "book", "orders.place", "actOnPage", "ask_user", "gatedOnServer"],
      ...["approvals edited", "files stored", "turns with a summary"],
    ]),
  );
  expect(counts["undos: done"] + counts["undos: possibly-done"]).toBeGreaterThan(0);
  for (const blow of ["reload", "navigate", "kill"])
    expect(counts[`blows: ${blow}`]).toBeGreaterThan(0);
}, 300_000);

it("catches a handler that runs twice when the journal is disabled, and shows both runs", async () => {
  // The handler reloads its own page, so that it is interrupted however the blows are timed.
  const args = { key: "turn0.0", reloads: true };
  const steps = [
    { text: ["Working"], calls: [{ key: args.key, name: "work", arguments: args }] },
    { text: ["Done"], calls: [] },
  ];
  const planFor = () => ({ name: "turn0", earlier: [], steps });
  const { faults } = await runChaos({ turns: 1, seed: "1", lanes: 1, journal: false, planFor });
  const fault = faults.find(({ kind }) => kind === "ran twice");
  expect(fault).toMatchObject({ where: "turn0.0", evidence: { stored: { functionName: "work" } } });
  expect(fault.timeline.filter((line) => line.includes("ms start")).length).toBeGreaterThan(1);
}, 300_000);
