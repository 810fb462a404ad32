import fc from "fast-check";
import { test } from "vitest";
import { PROPERTIES } from "./properties.js";

for (const [claim, property] of Object.entries(PROPERTIES))
  test(claim, () => fc.assert(property, { seed: 1, numRuns: 60 }));
