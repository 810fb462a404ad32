import { validate } from "@cfworker/json-schema";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { FORMATS as ENFORCED_FORMATS } from "../schema/formats.js";
import { exampleValue } from "./example-value.js";

const example = (schema, examples?) => exampleValue(schema, examples, "required");
const isValid = (value, schema) => validate(value, structuredClone(schema), "2020-12").valid;

const FORMATS = Object.keys(ENFORCED_FORMATS);

const some = (keywords, requiredKeys = ["type"]) => fc.record(keywords, { requiredKeys });
const bound = fc.oneof(fc.integer({ min: -20, max: 20 }), fc.constantFrom(0.5, -0.01, 99.99, 1e9));
const name = fc.constantFrom("a", "b", "c.d", "e-f");
const { schema: anySchema } = fc.letrec((tie) => {
  const branches = fc.array(tie("schema"), { minLength: 1, maxLength: 3 });
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      some({
        type: fc.constantFrom("number", "integer"),
        minimum: bound,
        exclusiveMaximum: bound,
        multipleOf: fc.constantFrom(0.01, 0.1, 0.75, 3, 7),
        default: bound,
      }),
      some({ type: fc.constant("number"), exclusiveMinimum: bound, maximum: bound }),
      some({ type: fc.constant("string"), minLength: fc.nat(8), maxLength: fc.nat(30) }),
      some({ type: fc.constant("string"), format: fc.constantFrom(...FORMATS) }),
      fc.record({ enum: fc.array(fc.constantFrom(1, "a", null, [1], true), { minLength: 1 }) }),
      some({
        type: fc.constant("array"),
        items: tie("schema"),
        minItems: fc.nat(4),
        maxItems: fc.nat(8),
        uniqueItems: fc.boolean(),
      }),
      some({
        type: fc.constant("object"),
        properties: fc.dictionary(name, tie("schema"), { maxKeys: 3, noNullPrototype: true }),
        required: fc.uniqueArray(name, { maxLength: 2 }),
        additionalProperties: fc.oneof(fc.boolean(), tie("schema")),
      }),
      fc.record({ anyOf: branches }),
      fc.record({ oneOf: branches }),
      fc.record({ allOf: branches }),
    ),
  };
});

describe("an example", () => {
  it("passes validation unless it has a placeholder", () => {
    let valid = 0;
    fc.assert(
      fc.property(anySchema, fc.jsonValue({ maxDepth: 1 }), (schema, given) => {
        const { value, placeholders } = exampleValue(schema, { "": given }, "all");
        if (placeholders.length > 0) return true;
        valid++;
        return isValid(value, schema);
      }),
      { seed: 3, numRuns: 1500 },
    );
    expect(valid).toBeGreaterThan(750);
  });

  it.each([
    ...FORMATS.map((format) => ({ type: "string", format })),
    { type: "string", minLength: 9 },
    { type: "number", exclusiveMinimum: 0, maximum: 0.001 },
    { type: "integer", exclusiveMaximum: -1e15 },
    { type: "array", minItems: 3, items: { enum: ["a", "b"] } },
    { anyOf: [{ type: "null" }, { type: "integer", minimum: 5 }] },
    { type: "object", oneOf: [{ type: "object", required: ["id"] }, { required: ["email"] }] },
    { type: "object", required: ["__proto__", "constructor"] },
  ])("is valid for %j", (schema) => {
    const { value, placeholders } = example(schema);
    expect(placeholders).toEqual([]);
    expect(isValid(value, schema)).toBe(true);
  });

  it("takes the author's example, then the default, and passes over those that are invalid", () => {
    const count = { type: "integer", minimum: 2, default: 7 };
    const list = { type: "array", items: count };
    const schema = {
      type: "object",
      properties: {
        good: count,
        bad: count,
        worse: { ...count, default: 0 },
        list,
        unshown: count,
      },
      required: ["good", "bad", "worse"],
    };
    const examples = { "/properties/good": 42, "/properties/bad": 1, "/properties/list/items": 9 };
    expect(example(schema, examples).value).toEqual({ good: 42, bad: 7, worse: 2, list: [9] });
  });

  const nest = (levels, wrap, leaf) => (levels === 0 ? leaf : wrap(nest(levels - 1, wrap, leaf)));
  it.each([
    ["a billion items", { type: "array", minItems: 1e9 }],
    ["a billion characters", { type: "string", minLength: 1e9 }],
    ["a pattern", { type: "string", pattern: "^ORD-\\d{8}$" }],
    ["a pattern in a part", { type: "string", allOf: [{ pattern: "^ORD-" }] }],
    ["nested lists", nest(9, (items) => ({ type: "array", minItems: 5, items }), true)],
    ["crossed bounds", { type: "number", minimum: 2, maximum: 1 }],
  ])("is a short placeholder for %s", (_, schema) => {
    const { value, placeholders } = example(schema);
    expect(placeholders).not.toEqual([]);
    expect(JSON.stringify(value).length).toBeLessThan(5000);
  });

  it("never hands a page's pattern to the regular expression engine", () => {
    const compile = vi.spyOn(globalThis, "RegExp");
    const { value } = example({ type: "string", pattern: "^(a+)+$" }, { "": "aaa" });
    const compiled = [...compile.mock.calls];
    compile.mockRestore();
    expect(value).toBe("aaa");
    expect(compiled).toEqual([]);
  });
});
