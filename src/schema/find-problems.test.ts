import { validate } from "@cfworker/json-schema";
import fc from "fast-check";
import { defineRegistry } from "pagehand";
import { expect, test } from "vitest";
import { findProblems } from "./find-problems.js";

/** The error for a value, or undefined if the handler got it. */
async function problemWith(schema, value) {
  const registry = defineRegistry({ name: "App" });
  const parameters = { type: "object", properties: { value: schema } };
  registry.register({ name: "run", description: "Runs", parameters, handler: () => undefined });
  return registry.execute("run", { value }).catch((error) => error.message);
}

test.each([
  [{ type: "integer" }, 2, 2.5, "value: must be integer, not number"],
  [{ type: "string", nullable: true, enum: ["a"] }, null, "b", 'must be one of ["a"]'],
  [{ maximum: 5 }, 5, 9, "must be at most 5"],
  [{ exclusiveMinimum: 0 }, 0.1, 0, "must be greater than 0"],
  [{ multipleOf: 0.01 }, 19.99, 19.995, "must be a multiple of 0.01"],
  [{ multipleOf: 1e-8 }, -12391239123, 5e-324, "must be a multiple"],
  [{ maxLength: 1 }, "😀", "ab", "at most 1 characters"],
  [{ pattern: "^[\\w-.]+\\_$" }, "a-b._", "a b_", "must match"],
  [{ pattern: "^\\p{L}+$" }, "héé", "h1", "must match"],
  [
    { uniqueItems: true },
    [1, "1", [1]],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    "must not repeat",
  ],
  [{ items: { required: ["id"] } }, [{ id: 0 }], [{ id: 0 }, {}], "value.1.id: is required"],
  [{ required: ["toString"] }, { toString: 1 }, {}, "toString: is required"],
  [{ additionalProperties: false }, {}, { constructor: 1 }, "constructor: is not allowed"],
  [{ oneOf: [{ minimum: 1 }, { maximum: 3 }] }, 4, 2, "only one"],
  [{ anyOf: [{ type: "string" }, { minimum: 3 }] }, 3, 2, "must be at least 3"],
  [{ format: "date" }, "2028-02-29", "2027-02-29", "format date"],
  [{ format: "date-time" }, "2028-02-29T23:59:00.5+01:00", "2028-02-29", "format date-time"],
  [{ format: "time" }, "09:30:00", "24:00:00", "format time"],
  [{ format: "duration" }, "PT1H30M", "P", "format duration"],
  [{ format: "email" }, "a.b+c@mail.example", "a@b@c", "format email"],
  [{ format: "hostname" }, "a-b.example", "-a.example", "format hostname"],
  [{ format: "ipv4" }, "192.0.2.255", "192.0.2.256", "format ipv4"],
  [{ format: "ipv6" }, "::ffff:192.0.2.1", "1::2::3", "format ipv6"],
  [{ format: "uri" }, "mailto:a@example.com", "/relative", "format uri"],
  [{ format: "uuid" }, "123E4567-e89b-42d3-a456-426614174000", "123", "format uuid"],
  [{ format: "constructor", type: "string" }, "anything", 1, "must be string"],
])("%j takes %j and refuses %j", async (schema, good, bad, problem) => {
  expect(await problemWith(schema, good)).toBeUndefined();
  expect(await problemWith(schema, bad)).toContain(problem);
});

test("agrees with a general validator on random schemas and values", () => {
  const small = fc.integer({ min: -2, max: 3 });
  const count = fc.nat(3);
  const key = fc.constantFrom("a", "b", "c");
  const { value, schema } = fc.letrec((tie) => {
    const branches = fc.array(tie("schema"), { minLength: 1, maxLength: 2 });
    const keyword = (name, values) => values.map((one) => [name, one]);
    const depth = { maxDepth: 3, depthSize: "small" };
    const scalar = fc.oneof(small, fc.constantFrom(0.5, "", "a", "ab", true, null));
    return {
      value: fc.oneof(
        depth,
        scalar,
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(key, tie("value"), { noNullPrototype: true }),
      ),
      schema: fc.oneof(
        depth,
        fc.constant({}),
        fc.array(tie("keyword"), { minLength: 1, maxLength: 3 }).map(Object.fromEntries),
        fc.array(tie("keyword"), { minLength: 1, maxLength: 3 }).map(Object.fromEntries),
      ),
      keyword: fc.oneof(
        keyword(
          "type",
          fc.constantFrom("string", "integer", "number", "array", "object", ["null", "boolean"]),
        ),
        keyword("enum", fc.array(tie("value"), { maxLength: 3 })),
        keyword("const", scalar),
        keyword("required", fc.uniqueArray(key)),
        keyword("uniqueItems", fc.boolean()),
        keyword("pattern", fc.constantFrom("^a", "b$")),
        keyword("multipleOf", fc.constantFrom(0.5, 2)),
        keyword("properties", fc.dictionary(key, tie("schema"))),
        ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((name) =>
          keyword(name, small),
        ),
        ...["minLength", "maxLength", "minItems", "maxItems"].map((name) => keyword(name, count)),
        ...["items", "additionalProperties"].map((name) =>
          keyword(name, fc.oneof(tie("schema"), fc.boolean())),
        ),
        ...["anyOf", "oneOf", "allOf"].map((name) => keyword(name, branches)),
      ),
    };
  });
  const verdicts = { true: 0, false: 0 };
  fc.assert(
    fc.property(schema, value, (oneSchema, oneValue) => {
      const { valid } = validate(oneValue, JSON.parse(JSON.stringify(oneSchema)), "2020-12");
      verdicts[valid]++;
      expect(findProblems(oneValue, oneSchema).length === 0).toBe(valid);
    }),
    { seed: 1, numRuns: 3_000 },
  );
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(300);
});
