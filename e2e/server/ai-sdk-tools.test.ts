import { dynamicTool, jsonSchema, tool, zodSchema } from "ai";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { z as zod3 } from "zod/v3";
import { silentLogger } from "../support/agent.js";
import { startAgent } from "./agents.js";
import { sayHello } from "./protocols.js";

const inputSchema = z.object({ amount: z.number().max(1_000) });
const AMOUNT = {
  type: "object",
  properties: { amount: { type: "number", maximum: 1_000 } },
  required: ["amount"],
};

/** The model calls `pay` with each amount, in one step. */
function paying(...amounts) {
  const calls = amounts.map((amount) => ({ name: "pay", arguments: { amount } }));
  return scriptedModel([{ calls }, "Done."]);
}

function start(model, options) {
  const agent = createTestAgent({
    model,
    authenticate: () => "ann",
    logger: silentLogger,
    ...options,
  });
  onTestFinished(() => agent.close());
  return agent.client;
}

const zod3Amount = zod3.object({ amount: zod3.number().max(1_000) });

test.each([
  ["Zod 4", inputSchema],
  ["Zod 3 in zodSchema()", zodSchema(zod3Amount)],
  ["jsonSchema()", jsonSchema(AMOUNT)],
  ["a lazy schema", () => jsonSchema(AMOUNT)],
])("a tool with %s is offered, and runs only with valid input", async (_, inputSchema) => {
  const execute = vi.fn(async ({ amount }) => ({ paid: amount }));
  const model = paying(5, 5_000);
  const pay = tool({ description: "Pays.", inputSchema, execute });
  const { parts } = await start(model, { tools: { pay } }).sendMessage("Go");

  expect(model.requests[0].tools[0]).toMatchObject({
    name: "pay",
    description: "Pays.",
    parameters: AMOUNT,
  });
  expect(model.requests[1].results).toMatchObject([
    { status: "success", result: { paid: 5 } },
    { code: "invalid_arguments", error: expect.stringContaining("1000") },
  ]);
  expect(execute).toHaveBeenCalledExactlyOnceWith(
    { amount: 5 },
    expect.objectContaining({
      toolCallId: parts[0].call.invocationId,
      abortSignal: expect.any(AbortSignal),
      experimental_context: expect.objectContaining({ user: { id: "ann" } }),
    }),
  );
});

test("jsonSchema() is enforced whole, with the rules that the model isn't shown", async () => {
  const execute = vi.fn(() => "paid");
  const inputSchema = jsonSchema({ ...AMOUNT, not: { properties: { amount: { const: 13 } } } });
  const model = paying(5, 13);
  await start(model, { tools: { pay: tool({ inputSchema, execute }) } }).sendMessage("Go");
  expect(model.requests[1].results).toMatchObject([
    { status: "success" },
    { code: "invalid_arguments" },
  ]);
  expect(execute).toHaveBeenCalledOnce();
});

test("forUser can give a record, with tools of both kinds under their keys", async () => {
  const pay = dynamicTool({ inputSchema, execute: () => "paid" });
  const look = { description: "Looks.", handler: () => "seen" };
  const model = scriptedModel([call("send", { amount: 1 }), call("look"), "Done."]);
  await start(model, {
    tools: { pay },
    forUser: () => ({ tools: { send: pay, look } }),
  }).sendMessage("Go");
  expect(model.requests.flatMap(({ results }) => results.map(({ result }) => result))).toEqual([
    "paid",
    "seen",
  ]);
});

test.each([
  ["true", true, [5, 500, 900]],
  ["a function", async ({ amount }) => amount > 100, [500, 900]],
])(
  "with needsApproval as %s, a person is asked about just those calls",
  async (_, needsApproval, expected) => {
    const execute = vi.fn();
    const client = start(paying(5, 500, 900), {
      tools: { pay: tool({ inputSchema, needsApproval, execute }) },
    });
    const asked = [];
    client.on("function:awaiting-approval", ({ invocationId, arguments: { amount } }) => {
      asked.push(amount);
      if (amount === 900) client.rejectFunction(invocationId);
      else client.approveFunction(invocationId);
    });
    await client.sendMessage("Go");
    expect(asked).toEqual(expected);
    expect(execute.mock.calls.map(([{ amount }]) => amount)).toEqual([5, 500]);
  },
);

test("a needsApproval that throws stops its call, and so does one that a protocol can't ask about", async () => {
  const execute = vi.fn();
  function needsApproval({ amount }) {
    if (amount === 0) throw new Error("No rate.");
    return amount > 100;
  }
  const model = paying(0, 5, 500);
  await sayHello(
    startAgent({ model, tools: { pay: tool({ inputSchema, needsApproval, execute }) } }),
    "AG-UI",
  );
  expect(model.requests[1].results.map(({ status }) => status)).toEqual([
    "error",
    "success",
    "cancelled",
  ]);
  expect(execute).toHaveBeenCalledOnce();
});

test.each([
  [{ type: "text", value: "Paid." }, "Paid."],
  [{ type: "json", value: { ok: true } }, { ok: true }],
  [{ type: "error-text", value: "Late." }, { error: "Late." }],
  [{ type: "content", value: [{ type: "text", text: "Paid." }] }, ["Paid."]],
])(
  "toModelOutput's %j goes to the model, and the whole result to the chat",
  async (output, told) => {
    const toModelOutput = vi.fn(() => output);
    const model = paying(5);
    const pay = tool({ inputSchema, execute: () => ({ card: "4242" }), toModelOutput });
    const [{ call }] = (await start(model, { tools: { pay } }).sendMessage("Go")).parts;
    expect(model.requests[1].results).toEqual([{ status: "success", result: told }]);
    expect(call.result).toEqual({ card: "4242" });
    expect(toModelOutput).toHaveBeenCalledExactlyOnceWith({
      toolCallId: call.invocationId,
      input: { amount: 5 },
      output: { card: "4242" },
    });
  },
);

test("an image from toModelOutput is shown to the model", async () => {
  const data =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  const toModelOutput = () => ({
    type: "content",
    value: [{ type: "image-data", data, mediaType: "image/png" }],
  });
  const model = paying(5);
  await start(model, {
    tools: { pay: tool({ inputSchema, execute: () => "paid", toModelOutput }) },
  }).sendMessage("Go");
  expect(model.requests[1].messages.at(-1).results[0].files).toMatchObject([
    { mediaType: "image/png", data },
  ]);
});

test("a generator's last value is the result", async () => {
  async function* execute() {
    yield "working";
    yield "paid";
  }
  const model = paying(5);
  await start(model, { tools: { pay: tool({ inputSchema, execute }) } }).sendMessage("Go");
  expect(model.requests[1].results).toEqual([{ status: "success", result: "paid" }]);
});

test("a stop ends a generator", async () => {
  const cleanUp = vi.fn();
  async function* execute() {
    try {
      void client.stop();
      for (;;) yield await new Promise(setImmediate);
    } finally {
      cleanUp();
    }
  }
  const client = start(paying(5), { tools: { pay: tool({ inputSchema, execute }) } });
  expect((await client.sendMessage("Go")).status).toBe("CANCELED");
  await vi.waitFor(() => expect(cleanUp).toHaveBeenCalled(), 10_000);
});

test.each([
  [{ pay: tool({ inputSchema }) }, "needs execute"],
  [{ pay: tool({ inputSchema: zod3Amount, execute() {} }) }, "wrap it in zodSchema()"],
  [{ pay: tool({ inputSchema: jsonSchema(Promise.resolve(AMOUNT)), execute() {} }) }, "at once"],
  [[tool({ inputSchema, execute() {} })], "give them in an object"],
  [{ pay: undefined }, 'tools["pay"] isn\'t a tool'],
])("a tool that can't run is refused at once: %#", (tools, message) => {
  expect(() => startAgent({ tools })).toThrow(message);
});
