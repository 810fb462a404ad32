import { call } from "pagehand/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { connectAgUi, weather } from "./ag-ui-agent.js";
import { authenticate, startServer } from "./start-server.js";

const withSchema = (parameters) => ({ tools: [{ ...weather, parameters }] });
const refusal = (status, message) => ({ status, message: expect.stringMatching(message) });

describe("an AG-UI tool's schema", () => {
  test("may use any keywords, or be missing", async () => {
    const server = await startServer(["Fine."]);
    const tree = z.object({
      at: z.tuple([z.number(), z.number()]),
      tags: z.record(z.string(), z.string()),
      get children() {
        return z.array(tree);
      },
    });
    const tools = [z.toJSONSchema(tree), {}, undefined].map((parameters, index) => ({
      name: `t${index}`,
      description: "",
      parameters,
    }));
    await connectAgUi(server).say("Hi", { tools });

    const [first, ...bare] = server.model.requests[0].tools
      .slice(0, 3)
      .map(({ parameters }) => parameters);
    expect(first.properties.children.items.properties.at.type).toBe("array");
    expect(JSON.stringify(first)).not.toMatch(/\$ref|prefixItems|propertyNames/);
    expect(bare).toEqual([{ type: "object" }, { type: "object" }]);
  });

  test("that multiplies through its references gets a 400", async () => {
    const $defs = { d0: { enum: Array.from({ length: 9_000 }, (_, index) => index) } };
    for (let level = 1; level < 5; level++)
      $defs[`d${level}`] = { anyOf: Array(10).fill({ $ref: `#/$defs/d${level - 1}` }) };
    const parameters = { type: "object", properties: { a: { $ref: "#/$defs/d4" } }, $defs };
    const ui = connectAgUi(await startServer([]));
    await expect(ui.say("Hi", withSchema(parameters))).rejects.toMatchObject(
      refusal(400, /weather/),
    );
  });

  test("that multiplies through the keys of nested records gets a 400", async () => {
    let parameters = {};
    for (let level = 0; level < 30; level++)
      parameters = { propertyNames: { enum: [..."abcdefghij"] }, additionalProperties: parameters };
    const ui = connectAgUi(await startServer([]));
    await expect(ui.say("Hi", withSchema(parameters))).rejects.toMatchObject(
      refusal(400, /weather/),
    );
  });

  test.each([
    [{ anyOf: 5 }],
    [{ properties: { a: { items: [null] } } }],
    [{ properties: { a: 5 } }],
    [{ propertyNames: { enum: 1 } }],
    [{ type: "string" }],
    [{ description: "x".repeat(50_001) }],
  ])("gets a 400 that names the tool if it is nonsense (%#)", async (parameters) => {
    const ui = connectAgUi(await startServer([]));
    await expect(ui.say("Hi", withSchema(parameters))).rejects.toMatchObject(
      refusal(400, /weather/),
    );
  });
});

test.each([
  ["a dotted name", "Hi", { tools: [{ ...weather, name: "a.b" }] }, /a\.b/],
  [
    "31 tools",
    "Hi",
    { tools: Array.from({ length: 31 }, (_, n) => ({ ...weather, name: `t${n}` })) },
    /31 functions/,
  ],
  [
    "a provider's file",
    [{ type: "image", source: { type: "file", value: "file-1", provider: "openai" } }],
    {},
    /base64/,
  ],
  ["an empty message", " ", {}, /empty/],
])("an AG-UI run with %s gets a 400", async (_, content, parameters, message) => {
  const ui = connectAgUi(await startServer([]));
  await expect(ui.say(content, parameters)).rejects.toMatchObject(refusal(400, message));
});

describe("ownership", () => {
  test.each([
    ["another visitor", {}, {}, {}],
    [
      "another user with the same threadId",
      { authenticate },
      { user: "ann", threadId: "1" },
      { user: "bob", threadId: "1" },
    ],
    [
      "the same user's other thread",
      { authenticate },
      { user: "ann", threadId: "1" },
      { user: "ann", threadId: "2" },
    ],
  ])("%s can't read, answer or stop a turn", async (_, options, owner, stranger) => {
    const script = [
      { text: "Private.", ...call("weather") },
      "Hello, stranger.",
      "Again.",
      "Sunny.",
    ];
    const server = await startServer(script, options);
    const ui = connectAgUi(server, owner);
    await ui.say("Weather?");
    const [callId] = ui.pending();

    const other = connectAgUi(server, { ...stranger, initialMessages: ui.agent.messages });
    other.answer(callId, "forged");
    await other.run();
    await other.say("Stop");
    expect(JSON.stringify([other.events, server.model.requests[2].messages])).not.toContain(
      "Private.",
    );

    ui.answer(callId, "sunny");
    await ui.run();
    expect(server.model.requests[3].results).toMatchObject([{ result: "sunny" }]);
  });

  test("a visitor's threadId must be as long as a UUID", async () => {
    const ui = connectAgUi(await startServer([]), { threadId: "thread-1" });
    await expect(ui.say("Hi")).rejects.toMatchObject(refusal(401, /threadId/));
  });

  test("a threadId is no substitute for sign-in", async () => {
    const ui = connectAgUi(await startServer([], { authenticate }));
    await expect(ui.say("Hi")).rejects.toMatchObject(refusal(401, /sign_in_required/));
  });
});

describe("limits", () => {
  test("hold on a visitor's rate, however many threads they open", async () => {
    vi.setSystemTime(Date.now());
    onTestFinished(() => vi.useRealTimers());
    const server = await startServer(() => "Hello.", {
      limits: { turnsPerMinute: 1, turnsPerMinutePerAddress: 2 },
    });
    const ui = connectAgUi(server);
    await ui.say("One");
    await connectAgUi(server).say("Two");
    await expect(ui.say("Three")).rejects.toMatchObject({ status: 429 });
    await expect(connectAgUi(server).say("Four")).rejects.toMatchObject({ status: 429 });
  });

  test("hold on the size of the context, a result and a body", async () => {
    const limits = { contextCharacters: 500, resultBytes: 400, bodyBytes: 8_000 };
    const server = await startServer([call("weather"), "Done."], { limits });
    const ui = connectAgUi(server);
    const context = [{ description: "Big", value: "x".repeat(501) }];
    await expect(ui.say("Hi", { context })).rejects.toMatchObject(
      refusal(413, /context_too_large/),
    );
    await ui.run();
    ui.answer(ui.pending()[0], "x".repeat(4_000));
    await ui.run();
    expect(server.model.requests[1].results[0].result.length).toBeLessThan(400);
    await expect(ui.say("x".repeat(8_000))).rejects.toMatchObject(refusal(413, /body_too_large/));
  });
});
