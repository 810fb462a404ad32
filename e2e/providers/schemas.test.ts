import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { resolveModel } from "../../src/server/models/resolve-model.js";
import { ask } from "./ask.js";
import { compatible, google, googleObject, openai, PROVIDERS, startProvider } from "./providers.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const name = fc.constantFrom("a", "b", "constructor", "type");
const value = fc.constantFrom("x", "", 0, 1.5, true, null, [1], { a: 1 });

/** Any mix of the keywords that a declaration may use, whether or not it makes sense. */
function schemas(depth) {
  const child = depth > 0 && fc.oneof({ arbitrary: schemas(depth - 1), weight: 6 }, fc.boolean());
  const branches = child && fc.array(child, { minLength: 1, maxLength: 3 });
  const keywords = Object.entries({
    type: fc.oneof(fc.constantFrom(...TYPES), fc.subarray(TYPES, { minLength: 1 })),
    enum: fc.array(value, { maxLength: 3 }),
    const: value,
    default: value,
    nullable: fc.boolean(),
    required: fc.uniqueArray(name),
    pattern: fc.constantFrom("\\p{L}+", "^\\d+$"),
    format: fc.constant("email"),
    exclusiveMinimum: fc.constant(0),
    maxLength: fc.constant(65_536),
    ...(child && {
      properties: fc.dictionary(name, child),
      additionalProperties: child,
      items: child,
      anyOf: branches,
      oneOf: branches,
      allOf: branches,
    }),
  }).map(([keyword, values]) => fc.tuple(fc.constant(keyword), values));
  return fc.array(fc.oneof(...keywords), { maxLength: 4 }).map(Object.fromEntries);
}

async function declare(provider, ...list) {
  const { vendor, option } = await startProvider(provider, [{ text: "Hi." }]);
  const tools = list.map((parameters, index) => ({
    name: `f${index}`,
    description: "Does it.",
    parameters,
  }));
  await ask(resolveModel(option), { tools }).catch((error) =>
    expect.fail(`${vendor.refusals} ${error}`),
  );
  return vendor.requests[0].tools;
}

describe.each([...PROVIDERS, googleObject])("$name", (provider) => {
  test("accepts any schema, and the original is left as it was", async () => {
    const list = fc
      .sample(schemas(3), { seed: 7, numRuns: 1000 })
      .flatMap((schema) => [schema, { type: "object", properties: { a: schema } }]);
    const before = JSON.stringify(list);
    expect(await declare(provider, ...list)).toHaveLength(2000);
    expect(JSON.stringify(list)).toBe(before);
  });

  test("is shown the fields of a root union, and which go together", async () => {
    const form = (kind, field) => ({
      type: "object",
      properties: { kind: { const: kind }, [field]: { type: "string" } },
      required: ["kind", field],
    });
    const [tool] = await declare(provider, {
      oneOf: [form("card", "number"), form("bank", "iban")],
    });
    expect(Object.keys(tool.parameters.properties)).toEqual(["kind", "number", "iban"]);
    expect(tool.parameters.required).toEqual(["kind"]);
    expect(tool.description).toContain('{kind: "card", number} or {kind: "bank", iban}');
  });
});

const ORDER = {
  type: "object",
  properties: {
    count: { type: "integer", description: "How many.", exclusiveMinimum: 0, default: 1 },
    code: { type: "string", pattern: "^\\d+$" },
    size: { type: "string", enum: ["S", "M"], nullable: true },
    never: false,
    nothing: { enum: [] },
    both: {
      allOf: [
        { properties: { a: { type: "string" } }, required: ["a"] },
        { properties: { b: { const: 2 } } },
      ],
    },
  },
  required: ["count", "never"],
};

test("a provider of JSON Schema gets every constraint but the pattern as a keyword", async () => {
  expect((await declare(openai, ORDER))[0].parameters).toEqual({
    type: "object",
    properties: {
      count: ORDER.properties.count,
      code: { type: "string", description: "(pattern: ^\\d+$)" },
      size: { type: ["string", "null"], enum: ["S", "M", null] },
      both: {
        type: "object",
        properties: { a: { type: "string" }, b: { type: "number", enum: [2] } },
        required: ["a"],
      },
    },
    required: ["count"],
  });
});

test.each([compatible(), google, googleObject])(
  "$name gets constraints in words",
  async (provider) => {
    expect((await declare(provider, ORDER))[0].parameters.properties.count).toEqual({
      type: "integer",
      description: "How many. (exclusiveMinimum: 0) (default: 1)",
    });
  },
);

test("Gemini is told that an object takes free keys", async () => {
  const [tool] = await declare(google, { properties: { arguments: { type: "object" } } });
  expect(tool.parametersJsonSchema.properties.arguments).toEqual({
    type: "object",
    additionalProperties: true,
  });
});
