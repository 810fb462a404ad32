import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import { defineRegistry } from "pagehand";
import { fromJsonSchema } from "pagehand/openapi";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { object } from "./start-api.js";

const text = { type: "string" };
const registryOf = (schemas) =>
  defineRegistry({
    name: "App",
    functions: [{ name: "f", description: "F", handler: (params) => params, ...schemas }],
  });

function checkerOf(schema) {
  const registry = registryOf({ parameters: fromJsonSchema(schema) });
  return (args) =>
    registry.execute("f", args).then(
      () => undefined,
      ({ message }) => message,
    );
}

const pydantic = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  $defs: {
    Color: { enum: ["red", "blue"], title: "Color", type: "string" },
    "Page[a/b]": object({ examples: { ...text, examples: ["x"], deprecated: true } }),
    Unused: { $ref: "elsewhere.json" },
  },
  properties: {
    color: { $ref: "#/$defs/Color", default: "red", "x-order": 1 },
    page: { anyOf: [{ $ref: "#/$defs/Page%5Ba~1b%5D" }, { type: "null" }], xml: { name: "p" } },
    data: { const: { $ref: "#/kept" } },
  },
  required: ["color"],
};

test("references are inlined and annotations dropped, and the original is left as it was", () => {
  const before = structuredClone(pydantic);
  expect(fromJsonSchema(pydantic)).toStrictEqual({
    type: "object",
    properties: {
      color: { enum: ["red", "blue"], title: "Color", type: "string", default: "red" },
      page: { anyOf: [object({ examples: text }), { type: "null" }] },
      data: { const: { $ref: "#/kept" } },
    },
    required: ["color"],
  });
  expect(pydantic).toEqual(before);
});

test("registering a reference is refused, with the way out", () => {
  const parameters = object({ a: { $ref: "#" } });
  expect(() => registryOf({ parameters })).toThrow(
    /"\$ref" at parameters.properties.a.*fromJsonSchema/,
  );
});

test.each([
  [{ $ref: "#/$defs/Gone" }, '"#/$defs/Gone" at #/properties/a/items points to nothing'],
  [{ $ref: "#anchor" }, '"#anchor" at #/properties/a/items points to nothing'],
  [{ $ref: "https://b.invalid/s.json" }, "at #/properties/a/items is in another document"],
  [{ type: "text" }, '"type" at #/properties/a/items must be one of'],
  [{ pattern: "(?P<n>a)" }, '"pattern" at #/properties/a/items'],
  [{ $dynamicRef: "#a" }, '"$dynamicRef" at #/properties/a/items'],
])("%j is an error with its place", (items, message) => {
  expect(() => fromJsonSchema(object({ a: { items } }))).toThrow(message);
});

test("recursion is unrolled as for Zod, and checked to any depth in a turn", async () => {
  const zodSchema = z.object({
    name: z.string(),
    get child() {
      return zodSchema.optional();
    },
  });
  const parameters = fromJsonSchema(z.toJSONSchema(zodSchema, { io: "input" }));
  expect(parameters).toEqual(registryOf({ zodSchema }).listFunctions()[0].parameters);

  const nested = (name) => [1, 2, 3, 4, 5].reduce((child) => ({ name: "a", child }), { name });
  const model = scriptedModel([call("f", nested(1)), call("f", nested("b")), "Done."]);
  const { client, close } = createTestAgent({
    model,
    client: { registry: registryOf({ parameters }) },
  });
  onTestFinished(close);
  await client.sendMessage("Go");
  expect(model.requests.slice(1).map(({ results }) => results[0])).toMatchObject([
    { error: expect.stringContaining("child.child.name: must be string") },
    { status: "success" },
  ]);
});

test("a name that vendors refuse is described in words, and checked", async () => {
  const schema = object({ "@type": { enum: ["A"] }, id: text }, { additionalProperties: false });
  expect(fromJsonSchema(schema)).toEqual(
    object({ id: text }, { description: 'Further properties: "@type" (["A"]).' }),
  );
  const problemOf = checkerOf(schema);
  expect(await problemOf({ "@type": "A" })).toBeUndefined();
  expect(await problemOf({ "@type": "B", other: 1 })).toMatch(
    /@type: must be one of.*other: is not allowed/,
  );
});

test("a huge enum and a long chain of references still register", async () => {
  const $defs = { d5000: { enum: Array.from({ length: 20_000 }, (_, index) => `v${index}`) } };
  for (let index = 0; index < 5_000; index++)
    $defs[`d${index}`] = object({ next: { $ref: `#/$defs/d${index + 1}` } });
  const problemOf = checkerOf(
    object({ chain: { $ref: "#/$defs/d0" }, code: { $ref: "#/$defs/d5000" } }, { $defs }),
  );
  expect(await problemOf({ code: "v19999" })).toBeUndefined();
  expect(await problemOf({ code: "w" })).toContain("code: must be one of");
});

test("a function takes just what a general validator does, and its copy takes at least that", async () => {
  const key = fc.constantFrom("a", "b", "x1");
  const count = fc.nat(2);
  const { schema, value } = fc.letrec((tie) => {
    const sub = fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(true, false, text, { minimum: 1 }, { $ref: "#/$defs/shared" }),
      tie("schema"),
    );
    const list = fc.array(sub, { minLength: 1, maxLength: 2 });
    const keywords = [
      fc.record({ type: fc.constantFrom("object", "array", "string", "integer") }),
      fc.record({ enum: fc.constantFrom([0, "a"], ["a", 2]) }),
      fc.record({ required: fc.uniqueArray(key, { maxLength: 2 }) }),
      fc.record({ dependentRequired: fc.dictionary(key, fc.tuple(key)) }),
      fc.record({ minProperties: count }),
      fc.record({ patternProperties: fc.record({ "^x": sub }) }),
      fc.record({ if: sub, else: sub }),
      ...["not", "items", "contains", "additionalProperties", "propertyNames"].map((name) =>
        fc.record({ [name]: sub }),
      ),
      ...["allOf", "anyOf", "oneOf", "prefixItems"].map((name) => fc.record({ [name]: list })),
      ...["properties", "dependentSchemas"].map((name) =>
        fc.record({ [name]: fc.dictionary(key, sub) }),
      ),
    ];
    const inner = fc.oneof({ maxDepth: 2 }, fc.constantFrom(0, 2, "a", null), tie("value"));
    return {
      schema: fc
        .array(fc.oneof(...keywords), { maxLength: 3 })
        .map((parts) => Object.assign({}, ...parts)),
      value: fc.oneof(
        fc.constantFrom(0, 2, "a"),
        fc.array(inner, { maxLength: 2 }),
        fc.dictionary(key, inner),
      ),
    };
  });
  const $defs = { shared: object({ a: { $ref: "#/$defs/shared" } }) };
  const plain = (data) => JSON.parse(JSON.stringify(data));
  await fc.assert(
    fc.asyncProperty(schema, fc.array(value, { minLength: 5, maxLength: 5 }), async (v, values) => {
      const original = object({ v }, { $defs });
      const validator = new Validator(plain(original), "2020-12", false);
      const registry = registryOf({ parameters: fromJsonSchema(plain(original)) });
      const copy = new Validator(plain(fromJsonSchema(plain(original))), "2020-12", false);
      for (const args of values.map((one) => plain({ v: one }))) {
        const { valid } = validator.validate(args);
        // A slip that was mended arrives changed.
        const received = await registry.execute("f", args).catch(() => undefined);
        expect(JSON.stringify(received) === JSON.stringify(args)).toBe(valid);
        if (valid) expect(copy.validate(args).valid).toBe(true);
      }
    }),
    { seed: 16, numRuns: 500 },
  );
}, 60_000);
