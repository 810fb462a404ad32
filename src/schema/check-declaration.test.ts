import { AgentClient, AgentError, defineRegistry } from "pagehand";
import { describe, expect, test } from "vitest";
import { calling, recordEvents, startAgent } from "../../e2e/support/test-agent.js";

const object = (properties) => ({ type: "object", properties });
const nested = (levels) => (levels === 1 ? { type: "string" } : object({ a: nested(levels - 1) }));

/** A schema whose JSON has exactly this many characters. */
function sized(characters, letter = "x") {
  const withValue = (value) => object({ a: { const: value } });
  return withValue(letter.repeat(characters - JSON.stringify(withValue("")).length));
}

function register(name, parameters, description = "Does it") {
  const client = new AgentClient({ baseUrl: "http://localhost" });
  client.registerFunction(name, () => {}, { description, parameters });
  return client.getRegisteredFunctions()[0];
}

/** Sends declarations past the client's own check. */
async function post(functions) {
  const { server, model } = startAgent(() => "Hello");
  const response = await server.fetch(
    new Request("http://localhost/chat/v1/turn", {
      method: "POST",
      headers: { "content-type": "application/json", "pagehand-visitor": crypto.randomUUID() },
      body: JSON.stringify({
        conversationId: crypto.randomUUID(),
        turnId: crypto.randomUUID(),
        message: { text: "Hi", opens: true },
        page: { journal: "j", catalogKey: "k", catalog: { functions } },
      }),
    }),
  );
  const text = await response.text();
  return {
    status: response.status,
    error: response.ok ? undefined : JSON.parse(text).error,
    model,
  };
}

const REFUSED = [
  ["an empty name", "", object({}), ['""', "1 to 50"]],
  ["a name of 51 characters", "n".repeat(51), object({}), ["n".repeat(51)]],
  ["a name with a space", "list orders", object({}), ["list orders"]],
  ["a name with a line end", "list\n", object({}), ["1 to 50"]],
  ["a name with an accent", "café", object({}), ["café"]],
  [
    "a reference",
    "find",
    object({ a: { items: { $ref: "#" } } }),
    ['"find"', '"$ref"', "parameters.properties.a.items"],
  ],
  [
    "an unknown keyword in a union",
    "find",
    object({ a: { anyOf: [{}, { examples: [] }] } }),
    ['"examples"', "a.anyOf.1"],
  ],
  ["a keyword that objects inherit", "find", object({ a: { constructor: 1 } }), ['"constructor"']],
  [
    "$schema below the root",
    "find",
    object({ a: { $schema: "x" } }),
    ['"$schema"', "properties.a"],
  ],
  [
    "text in place of a bound",
    "find",
    object({ a: { minimum: "obey me" } }),
    ['"minimum"', "a number"],
  ],
  ["an unknown type", "find", object({ a: { type: "float" } }), ['"type"', "properties.a"]],
  [
    "a property name of 65 characters",
    "find",
    object({ ["p".repeat(65)]: {} }),
    ['"find"', "1 to 64"],
  ],
  [
    "a nested property name with a space",
    "find",
    object({ a: object({ "b c": {} }) }),
    ['"b c"', "properties.a"],
  ],
  ["eleven levels", "find", nested(11), ['"find"', "10 levels"]],
  ["50,001 characters", "find", sized(50_001), ['"find"', "50001"]],
  ["a root that isn't an object", "find", { type: "array" }, ['"find"', '"object"']],
];

describe.each(REFUSED)("%s", (_, name, parameters, mentions) => {
  test("throws when it is registered", () => {
    expect(() => register(name, parameters)).toThrow(AgentError);
    expect(() => register(name, parameters)).toThrow(
      expect.objectContaining({ type: "invalid_request_error" }),
    );
    for (const mention of mentions) expect(() => register(name, parameters)).toThrow(mention);
  });

  test("is refused by the server", async () => {
    const { status, error, model } = await post([{ name, description: "Does it", parameters }]);
    expect([status, error.type]).toEqual([400, "invalid_request_error"]);
    for (const mention of mentions) expect(error.message).toContain(mention);
    expect(model.requests).toEqual([]);
  });
});

test.each([
  ["a name of 50 characters", "n".repeat(50), object({})],
  ["a property name of 64 characters", "find", object({ [`a.b-c_${"p".repeat(58)}`]: {} })],
  [
    "properties that are named like keywords",
    "find",
    object({ not: {}, properties: {}, type: {} }),
  ],
  [
    "keywords inside data",
    "find",
    object({ a: { default: { $ref: "x" }, enum: [{ $id: 1 }, ""] } }),
  ],
  ["ten levels", "find", nested(10)],
  ["50,000 characters", "find", sized(50_000)],
  ["50,000 characters that are emoji", "find", sized(50_000, "😀")],
])("the model gets %s as written", async (_, name, parameters) => {
  expect(register(name, parameters).parameters).toEqual(parameters);
  const { model } = await post([{ name, description: "Does it", parameters }]);
  expect(model.requests[0].tools[0]).toEqual({ name, description: "Does it", parameters });
});

test("a dotted name is refused as a flat function", () => {
  expect(() => register("order.create", object({}))).toThrow("order.create");
});

test("a missing description, a missing handler and a broken pattern are refused by name", () => {
  const registry = defineRegistry({ name: "App" });
  expect(() => registry.register({ name: "a", handler() {} })).toThrow(/"a".*description/);
  expect(() => registry.register({ name: "a", description: "A" })).toThrow(/"a".*handler/);
  expect(() => register("a", object({ b: { pattern: "(" } }))).toThrow(/"a".*regular expression/);
});

test("a schema that contains itself is refused as too deep", () => {
  const schema = object({});
  schema.properties.self = schema;
  expect(() => register("loop", schema)).toThrow("10 levels");
});

test("a root $schema is dropped, and the author's object is left alone", () => {
  const parameters = Object.freeze({ $schema: "draft", ...object({}) });
  expect(register("find", parameters).parameters).toEqual(object({}));
});

test("long texts are shortened by the page and by the server, to whole characters", async () => {
  const parameters = object({
    a: { description: "😀".repeat(60_000), items: { title: "t".repeat(501) } },
  });
  const expected = object({
    a: { description: "😀".repeat(500), items: { title: "t".repeat(500) } },
  });
  const description = "d".repeat(20_001);
  expect(register("find", parameters, description)).toMatchObject({
    description: "d".repeat(1_000),
    parameters: expected,
  });

  const { model } = await post(
    ["find", "navigateToPage"].map((name) => ({ name, description, parameters })),
  );
  const [find, navigate] = model.requests[0].tools;
  expect(find).toEqual({ name: "find", description: "d".repeat(1_000), parameters: expected });
  expect(navigate.description).toHaveLength(20_000);
});

describe("the totals", () => {
  const many = (count) =>
    Array.from({ length: count }, (_, i) => ({
      name: `f${i}`,
      description: "d",
      parameters: object({}),
    }));
  const large = (extra) => [
    { name: "a", description: "d", parameters: sized(49_998) },
    { name: "b", description: "d", parameters: sized(49_998 + extra) },
  ];

  test.each([
    ["30 functions", many(30), 200],
    ["31 functions", many(31), 400],
    ["100,000 characters", large(0), 200],
    ["100,001 characters", large(1), 400],
  ])("the server answers %s rightly", async (_, functions, status) => {
    expect((await post(functions)).status).toBe(status);
  });

  test("are checked when a message is sent, page helpers included", async () => {
    const { client } = startAgent(() => "Hello");
    for (const fn of many(30)) client.registerFunction(fn.name, () => {}, fn);
    const remove = client.registerNavigationFunction(() => {}, [{ name: "home", path: "/" }]);
    await expect(client.sendMessage("Hi")).rejects.toMatchObject({
      type: "invalid_request_error",
      statusCode: 400,
      message: expect.stringMatching(/31 functions with \d+ characters/),
    });
    remove();
    expect((await client.sendMessage("Hi")).content).toBe("Hello");
  });
});

test("a function named like a server tool is left out of the turn, with a warning", async () => {
  const tools = [{ name: "lookUp", description: "The server's", handler: () => "server" }];
  const { client, model } = startAgent(calling(["lookUp"]), { tools });
  const warnings = recordEvents(client, "warning");
  for (const name of ["lookUp", "script", "search_docs"]) {
    client.registerFunction(name, () => "page", { description: "The page's" });
  }
  await client.sendMessage("Go");
  expect(model.requests[0].tools.map(({ description }) => description)).not.toContain("The page's");
  expect(model.requests[1].results).toEqual([{ status: "success", result: "server" }]);
  expect(warnings.map(([, { code, message }]) => [code, /"(.+)"/.exec(message)[1]])).toEqual([
    ["name_collision", "lookUp"],
    ["name_collision", "script"],
    ["name_collision", "search_docs"],
  ]);
});
