import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { defineRegistry, withMeta } from "pagehand";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { callWith } from "../../e2e/support/test-agent.js";

function declare(definition) {
  const registry = defineRegistry({ name: "App" });
  registry.register({ name: "run", description: "Runs", handler() {}, ...definition });
  return registry.listFunctions()[0];
}

/** What the handler got for each of the arguments, or the error that the model got instead. */
async function received(definition, ...argumentList) {
  const seen = [];
  const results = await callWith(
    { ...definition, handler: (params) => seen.push(params) - 1 },
    ...argumentList,
  );
  return results.map(({ status, result, error }) => (status === "success" ? seen[result] : error));
}

describe("a Zod schema", () => {
  test("names each bad field, and gives a valid call its defaults and transforms", async () => {
    const zodSchema = z.object({
      sku: z.string().transform((sku) => sku.toUpperCase()),
      count: z.int(),
      wrap: z.boolean().default(false),
    });
    const [bad, good] = await received({ zodSchema }, { count: "two" }, { sku: "ab", count: 2 });
    expect(bad).toMatch(/sku: .*count: /);
    expect(good).toEqual({ sku: "AB", count: 2, wrap: false });
    expect(declare({ zodSchema }).parameters).toEqual({
      type: "object",
      properties: {
        sku: { type: "string" },
        count: { type: "integer" },
        wrap: { type: "boolean", default: false },
      },
      required: ["sku", "count"],
    });
  });

  test("awaits an async refinement", async () => {
    const zodSchema = z.object({ id: z.string().refine(async (id) => id === "a", "no such id") });
    expect(await received({ zodSchema }, { id: "a" }, { id: "b" })).toEqual([
      { id: "a" },
      expect.stringContaining("id: no such id"),
    ]);
  });

  test("gets dates as Date objects wherever they are, and leaves other strings alone", async () => {
    const iso = "2030-01-31T10:00:00.000Z";
    const date = new Date(iso);
    const zodSchema = z.object({
      at: z.date(),
      note: z.string(),
      until: z.date().nullable().optional(),
      days: z.record(z.string(), z.array(z.date())),
      span: z.tuple([z.string(), z.date()]),
      when: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("day"), value: z.date() }),
        z.object({ kind: z.literal("text"), value: z.string() }),
      ]),
    });
    const args = {
      at: iso,
      note: iso,
      until: iso,
      days: { a: [iso] },
      span: [iso, iso],
      when: { kind: "day", value: iso },
    };
    const [good, text, impossible] = await received(
      { zodSchema },
      args,
      { ...args, when: { kind: "text", value: iso } },
      { ...args, at: "2030-02-30T00:00:00Z" },
    );
    expect(good).toEqual({
      at: date,
      note: iso,
      until: date,
      days: { a: [date] },
      span: [iso, date],
      when: { kind: "day", value: date },
    });
    expect(text.when.value).toBe(iso);
    expect(impossible).toContain("at: ");
    expect(declare({ zodSchema }).parameters.properties.at).toEqual({
      type: "string",
      format: "date-time",
    });
  });

  test("keeps enforcing the tuples and record keys that the model's copy can't express", async () => {
    const zodSchema = z.object({
      point: z.tuple([z.string(), z.number()]),
      stock: z.record(z.string().startsWith("S"), z.int().positive()),
    });
    const good = { point: ["x", 1], stock: { S1: 1 } };
    const results = await received(
      { zodSchema },
      good,
      { ...good, point: [1, "x"] },
      { ...good, stock: { T: 1 } },
      { ...good, stock: { S: 0 } },
    );
    expect(results).toEqual([
      good,
      ...["point.0", "stock.T", "stock.S"].map((place) => expect.stringContaining(place)),
    ]);
    expect(declare({ zodSchema }).parameters.properties.point).toMatchObject({
      description: "In order: string, number.",
      minItems: 2,
      maxItems: 2,
    });
  });

  test("may recurse deeper than the model's copy shows", async () => {
    const tree = z.object({
      at: z.date(),
      get children() {
        return z.array(tree);
      },
    });
    const grow = (depth, at) => ({ at, children: depth ? [grow(depth - 1, at)] : [] });
    const iso = "2030-01-31T10:00:00.000Z";
    expect(await received({ zodSchema: tree }, grow(8, iso))).toEqual([grow(8, new Date(iso))]);
    expect(
      declare({ zodSchema: tree }).parameters.properties.children.items.properties.at.type,
    ).toBe("string");
  });

  test("may recurse in many ways at once", async () => {
    const filter = z.lazy(() =>
      z.union([
        z.object({ and: z.array(filter) }),
        z.object({ or: z.array(filter) }),
        z.object({ not: filter }),
        z.object({ is: z.json() }),
      ]),
    );
    const args = { where: { and: [{ not: { or: [{ is: [1, { a: null }] }] } }] } };
    expect(await received({ zodSchema: z.object({ where: filter }) }, args)).toEqual([args]);
  });

  test("may be a union of objects", async () => {
    const zodSchema = z.union([z.object({ id: z.int() }), z.object({ name: z.string() })]);
    expect(await received({ zodSchema }, { name: "a" }, {})).toEqual([
      { name: "a" },
      expect.stringContaining("Invalid arguments"),
    ]);
  });

  test("carries examples beside the schema, through later modifiers", () => {
    const shared = z.string();
    const zodSchema = z.object({
      sku: withMeta(shared, { example: "S-1" }).describe("The item"),
      count: withMeta(z.number(), { example: 0 }).optional().describe("How many"),
      note: shared,
    });
    expect(declare({ zodSchema })).toMatchObject({
      parameters: { properties: { sku: { description: "The item" } } },
    });
    expect(declare({ zodSchema }).examples).toEqual({
      "/properties/sku": "S-1",
      "/properties/count": 0,
    });
  });

  test.each([
    ["Zod 3", { zodSchema: z3.object({ a: withMeta(z3.string(), { example: "a" }) }) }, "Zod 3"],
    ["a root that isn't an object", { zodSchema: z.array(z.string()) }, '"object"'],
    ["a type that JSON lacks", { zodSchema: z.object({ a: z.bigint() }) }, "bigint"],
    ["the wrong field", { parameters: z.object({}) }, "as zodSchema"],
  ])("is refused by name for %s", (_, definition, hint) => {
    expect(() => declare(definition)).toThrow(new RegExp(`"run".*${hint}`));
  });
});

test.each([
  [
    "Valibot",
    toStandardJsonSchema(
      v.object({
        at: v.date(),
        count: v.pipe(
          v.number(),
          v.maxValue(5),
          v.check((n) => n !== 3),
        ),
      }),
    ),
  ],
  ["ArkType", type({ at: "Date", count: type("number <= 5").narrow((n) => n !== 3) })],
])("a schema of %s works too", async (_, zodSchema) => {
  const at = "2030-01-31T10:00:00.000Z";
  expect(await received({ zodSchema }, { at, count: 5 }, { at, count: 3 })).toEqual([
    { at: new Date(at), count: 5 },
    expect.stringContaining("count"),
  ]);
  expect(declare({ zodSchema }).parameters.properties).toMatchObject({
    at: { format: "date-time" },
    count: { maximum: 5 },
  });
});

describe("a list of parameters", () => {
  const parameters = [
    {
      name: "id",
      schema: { type: "string", format: "uuid", pattern: "^a", example: "a" },
      required: true,
      description: "Which",
    },
    { name: "amount", schema: { type: "number", nullable: true } },
  ];

  test("is declared and enforced as an object", async () => {
    const id = "a23e4567-e89b-42d3-a456-426614174000";
    expect(
      await received(
        { parameters },
        { id, amount: null },
        { amount: "1" },
        { id: id.replace("a", "b") },
      ),
    ).toEqual([
      { id, amount: null },
      expect.stringMatching(/id: is required; amount: must be number/),
      expect.stringContaining("must match ^a"),
    ]);
    expect(declare({ parameters })).toMatchObject({
      parameters: { properties: { id: { description: "Which" } } },
      examples: { "/properties/id": "a" },
    });
  });

  test("is refused for a rule that wouldn't be enforced", () => {
    expect(() => declare({ parameters: [{ name: "a", schema: { not: {} } }] })).toThrow('"not"');
  });
});

test("a function without a schema takes any object", async () => {
  expect(await received({}, { any: ["thing"] })).toEqual([{ any: ["thing"] }]);
});

test("returns documents a result without stripping or checking it", async () => {
  const returns = {
    zodSchema: z
      .object({ $id: z.string(), at: z.date(), size: z.string().transform(Number) })
      .describe("The order"),
  };
  expect(declare({ returns }).returns).toMatchObject({
    description: "The order",
    schema: { properties: { at: { format: "date-time" } } },
  });
  expect(await callWith({ returns, handler: () => ({ extra: 1 }) }, {})).toEqual([
    { status: "success", result: { extra: 1 } },
  ]);
});
