import { validate } from "@cfworker/json-schema";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { FORMATS as ENFORCED_FORMATS } from "../../schema/formats.js";
import { Allowance } from "./allowance.js";
import { exampleValue } from "./example-value.js";
import { PatternSyntax } from "./pattern-syntax.js";

const example = (schema, examples?) => exampleValue(schema, examples, "required");
const isValid = (value, schema) => validate(value, structuredClone(schema), "2020-12").valid;
const emitted = (schema) => {
  const { $schema: _, ...rest } = z.toJSONSchema(schema);
  return rest;
};

const FORMATS = Object.keys(ENFORCED_FORMATS);

const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom("a", "b", "1", "-", ".", "\\d", "\\w", "\\S", "[a-c]", "[^a]", "\\p{Lu}", "😀"),
    tie("choice").map((inner) => `(${inner})`),
  ),
  piece: fc.oneof(
    {
      weight: 6,
      arbitrary: fc
        .tuple(tie("atom"), fc.constantFrom("", "", "?", "*", "+", "{2}", "{1,3}", "+?"))
        .map((parts) => parts.join("")),
    },
    fc.constantFrom("^", "$", "\\b", "\\B", "(?=a)", "(?!1)", "(?<=b+)", "(?<!a)"),
  ),
  sequence: fc.array(tie("piece"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("")),
  choice: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((parts) => parts.join("|")),
  pattern: fc.oneof(
    tie("choice"),
    tie("choice").map((inner) => `^(?:${inner})$`),
  ),
}));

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
      some({ type: fc.constant("string"), minLength: fc.nat(8), maxLength: fc.nat(30), pattern }),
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
  it("passes validation, and exists whenever a simple value shows that one can", () => {
    const witnesses = [null, true, 0, 1, -1, 21, 0.5, "", "a", "abc", [], [1], {}, { a: 1 }];
    let made = 0;
    fc.assert(
      fc.property(anySchema, fc.jsonValue({ maxDepth: 1 }), (schema, given) => {
        const value = exampleValue(schema, { "": given }, "all");
        if (value === undefined) return !witnesses.some((witness) => isValid(witness, schema));
        made++;
        return isValid(value, schema);
      }),
      { seed: 3, numRuns: 1500 },
    );
    expect(made).toBeGreaterThan(1000);
  });

  it.each([
    ...FORMATS.map((format) => ({ type: "string", format })),
    ...[z.email(), z.uuid(), z.iso.datetime(), z.ipv6(), z.base64(), z.ulid(), z.e164()].map(
      emitted,
    ),
    emitted(z.string().startsWith("ab").endsWith("yz").min(9)),
    emitted(z.number().positive().max(0.001)),
    { type: "string", pattern: "^ORD-\\d{8}-[A-Z]{3}$" },
    { type: "string", pattern: "^(?=.*[A-Z])(?=.*\\d)(?=.*[!@#]).{8,}$" },
    { type: "string", pattern: "^[\\u4e00-\\u9fa5]{2,4}$" },
    { type: "string", pattern: "^(ab)+$", minLength: 7, maxLength: 8 },
    { type: "string", pattern: "^[a-z]+$", minLength: 300, maxLength: 300 },
    { type: "string", format: "email", pattern: "^[a-z]+@shop\\.test$" },
    { type: "string", format: "email", minLength: 30 },
    { type: "integer", multipleOf: 0.75, minimum: 100 },
    { type: "integer", exclusiveMaximum: -1e15 },
    { type: "number", allOf: [{ multipleOf: 7 }, { multipleOf: 11 }, { multipleOf: 13 }] },
    { oneOf: [{ type: "integer" }, { type: "number", minimum: 0 }] },
    { type: "array", minItems: 20, uniqueItems: true, items: { type: "string", format: "uuid" } },
    { type: "array", minItems: 100, uniqueItems: true, items: { type: "integer" } },
    { type: "array", minItems: 3, uniqueItems: true, items: { type: "object", required: ["a"] } },
    { type: "object", oneOf: [{ required: ["id"] }, { required: ["email"] }] },
    { type: "object", required: ["__proto__", "constructor"] },
  ])("is found for %j", (schema) => {
    const value = example(schema);
    expect(value).toBeDefined();
    expect(isValid(value, schema)).toBe(true);
  });

  it("uses the author's values where they pass, and replaces those that don't", () => {
    const code = { type: "string", pattern: "^P-\\d+$" };
    const schema = {
      type: "object",
      properties: { good: code, bad: code, list: { type: "array", items: code }, unshown: code },
      required: ["good", "bad"],
    };
    const examples = {
      "/properties/good": "P-42",
      "/properties/bad": "42",
      "/properties/list/items": "P-7",
    };
    expect(example(schema, examples)).toEqual({ good: "P-42", bad: "P-1", list: ["P-7"] });
  });

  const nest = (levels, wrap, leaf) => (levels === 0 ? leaf : wrap(nest(levels - 1, wrap, leaf)));
  it.each([
    ["a billion items", { type: "array", minItems: 1e9 }],
    ["a billion characters", { type: "string", minLength: 1e9 }],
    ["nested repeats", { type: "string", pattern: "^((a{999}){999}){999}$" }],
    ["endless empty repeats", { type: "string", pattern: "^(){999999999999}a$" }],
    ["a backreference", { type: "string", pattern: "^(a)\\1$" }],
    ["a broken pattern", { type: "string", pattern: "(" }],
    ["nested lists", nest(9, (items) => ({ type: "array", minItems: 900, items }), true)],
    ["crossed bounds", { type: "number", minimum: 2, maximum: 1 }],
    [
      "a million million choices",
      { type: "null", allOf: Array(40).fill({ anyOf: [{ type: "string" }, { type: "number" }] }) },
    ],
  ])("is given up for %s", (_, schema) => {
    expect(example(schema)).toBeUndefined();
  });

  it("never hands a page's pattern or example to the regular expression engine", () => {
    const compile = vi.spyOn(globalThis, "RegExp");
    const hostile = `${"a".repeat(60)}!`;
    const value = example({ type: "string", pattern: "^(a+)+$" }, { "": hostile });
    const compiled = [...compile.mock.calls];
    compile.mockRestore();
    expect(value).toBe("a");
    expect(compiled).toEqual([]);
  });
});

it("judges a string by a pattern's syntax as the engine does", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "1", "-", "Z", "\n"), maxLength: 6 });
  fc.assert(
    fc.property(pattern, text, (source, value) => {
      const syntax = new PatternSyntax(source, new Allowance(1e7));
      expect(syntax.allows(value)).toBe(new RegExp(source, "u").test(value));
    }),
    { seed: 3, numRuns: 3000 },
  );
});
