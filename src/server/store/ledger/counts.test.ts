import { expect, test } from "vitest";
import { addCounts, applyChange } from "./counts.js";

test("made-up codes can't grow a tally without end, and taking them off leaves nothing", () => {
  const changes = Array.from({ length: 900 }, (_, index) => ({
    total: 1,
    [`code:${index % 700}`]: 1,
  }));
  const full = changes.reduce(applyChange, {});
  expect(Object.keys(full)).toHaveLength(501);
  expect(Object.values(full).reduce((sum, amount) => sum + amount)).toBe(2 * 900);
  expect(
    changes.reduce((left, change) => applyChange(left, addCounts({}, change, -1)), full),
  ).toEqual({});
});
