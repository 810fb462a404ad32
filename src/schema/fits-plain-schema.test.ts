import fc from "fast-check";
import { expect, test } from "vitest";
import { findProblems } from "./find-problems.js";
import { fitsPlainSchema } from "./fits-plain-schema.js";

test("it accepts nothing that the full check refuses", () => {
  const key = fc.constantFrom("a", "constructor");
  const scalar = fc.constantFrom(1, 0.5, "a", true, null);
  const { value, schema } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value")),
    ),
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.boolean(),
      fc.record(
        {
          type: fc.constantFrom("string", "integer", "number", "array", "object"),
          enum: fc.array(scalar),
          required: fc.uniqueArray(key),
          properties: fc.dictionary(key, tie("schema")),
          items: tie("schema"),
          additionalProperties: tie("schema"),
        },
        { requiredKeys: ["type"] },
      ),
    ),
  }));
  let accepted = 0;
  fc.assert(
    fc.property(schema, value, (oneSchema, oneValue) => {
      if (oneSchema === true || !fitsPlainSchema(oneValue, oneSchema)) return;
      accepted++;
      expect(findProblems(oneValue, oneSchema)).toEqual([]);
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect(accepted).toBeGreaterThan(200);
});

test("it leaves any other keyword to the full check", () => {
  const withCount = (count) => ({ type: "object", properties: { count } });
  expect(fitsPlainSchema({ count: 9 }, withCount({ type: "integer", title: "Count" }))).toBe(true);
  expect(fitsPlainSchema({ count: 9 }, withCount({ type: "integer", maximum: 5 }))).toBe(false);
});
