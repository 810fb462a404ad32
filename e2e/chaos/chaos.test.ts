import { expect, it } from "vitest";
import { runChaos } from "./run-chaos.js";

it("finishes every turn under chaos, with nothing lost or run twice", async () => {
  const { done, questions, edits, handlerRuns, undos, files, blows, faults } = await runChaos({
    turns: 10,
    seed: "1",
    lanes: 2,
  });
  expect(faults).toEqual([]);
  expect(done).toBe(10);
  expect(Math.min(questions, edits)).toBeGreaterThan(0);
  expect(handlerRuns).toBeGreaterThan(10);
  expect(files.stored).toBeGreaterThan(5);
  expect(undos.undone).toBeGreaterThan(3);
  expect(Object.keys(blows)).toEqual(expect.arrayContaining(["reload", "navigate", "kill"]));
}, 300_000);

it("catches a handler that runs twice when the journal is disabled", async () => {
  // The handler reloads its own page, so that it is interrupted however the blows are timed.
  const calls = [{ name: "work", arguments: { key: "turn0.0", reloads: true } }];
  const steps = [
    { text: ["Working"], calls },
    { text: ["Done"], calls: [] },
  ];
  const planFor = (name) => ({ name, steps });
  const { faults } = await runChaos({ turns: 1, seed: "1", lanes: 1, journal: false, planFor });
  expect(faults).toContainEqual({ kind: "ran twice", where: "turn0.0" });
}, 300_000);
