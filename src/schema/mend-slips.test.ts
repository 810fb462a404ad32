import { expect, test } from "vitest";
import { z } from "zod";
import { calling, callWith, startAgent } from "../../e2e/support/test-agent.js";

const zodSchema = z.object({
  count: z.int(),
  note: z.string().optional(),
  due: z.string().nullable().optional(),
  to: z.object({ city: z.string(), floor: z.int().optional() }).optional(),
  tags: z.array(z.string()).optional(),
  either: z.union([z.string(), z.object({})]).optional(),
  stock: z.record(z.string(), z.number()).optional(),
  pay: z
    .discriminatedUnion("by", [
      z.object({ by: z.literal("card"), last4: z.string().optional() }),
      z.object({ by: z.literal("cash") }),
    ])
    .optional(),
});
const { $schema: _, ...parameters } = JSON.parse(
  JSON.stringify(z.toJSONSchema(zodSchema), (key, value) =>
    key === "propertyNames" ? undefined : value,
  ),
);
const declarations = [{ zodSchema }, { parameters }];

test.each([
  [{ note: null, due: null }, { due: null }],
  [{ to: '{"city":"Oslo","floor":null}' }, { to: { city: "Oslo" } }],
  [
    { tags: '["a"]', note: '{"a":1}' },
    { tags: ["a"], note: '{"a":1}' },
  ],
  [{ either: "{}", note: null }, { either: "{}" }],
  [{ pay: { by: "card", last4: null } }, { pay: { by: "card" } }],
])("%j is mended to %j", async (sent, mended) => {
  for (const declaration of declarations) {
    const [{ result }] = await callWith(declaration, { count: 1, ...sent });
    expect(result).toEqual({ count: 1, ...mended });
  }
});

test.each([
  [{ count: "3" }, "count"],
  [{ count: null }, "count"],
  [{ to: '{"city":7}' }, "to.city"],
  [{ to: "Oslo" }, "to"],
  [{ tags: [null] }, "tags.0"],
  [{ stock: { mugs: null } }, "stock.mugs"],
  [{ stock: '{"mugs":9007199254740993}' }, "the number 9007199254740993"],
])("%j is still refused", async (sent, problem) => {
  for (const declaration of declarations) {
    const [outcome] = await callWith(declaration, { count: 1, ...sent });
    expect(outcome.code).toBe("invalid_arguments");
    expect(outcome.error).toContain(`"run": ${problem}`);
  }
});

test("a slip that two options of a union would mend differently is refused", async () => {
  const option = (nullable, other) => ({
    properties: { [nullable]: { type: "null" }, [other]: { type: "string" } },
  });
  const parameters = { type: "object", anyOf: [option("a", "b"), option("b", "a")] };
  const [outcome] = await callWith({ parameters }, { a: null, b: null });
  expect(outcome.code).toBe("invalid_arguments");
});

test("arguments that the author's schema takes are never touched", async () => {
  const asText = z.preprocess((text) => JSON.parse(String(text)), z.object({ a: z.int() }));
  const [{ result }] = await callWith({ zodSchema: z.object({ asText }) }, { asText: '{"a":1}' });
  expect(result).toEqual({ asText: { a: 1 } });
});

test("a server tool's arguments are mended too", async () => {
  const tools = [{ name: "ship", description: "Ships", zodSchema, handler: (params) => params }];
  const { client, model } = startAgent(calling(["ship", { count: 1, note: null, tags: "[]" }]), {
    tools,
  });
  await client.sendMessage("Go");
  expect(model.requests[1].results[0].result).toEqual({ count: 1, tags: [] });
});
