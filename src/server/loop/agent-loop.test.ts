import { ModelError } from "pagehand/server";
import { call } from "pagehand/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { calling, callWith, recordEvents, startAgent } from "../../../e2e/support/test-agent.js";

function addCounter(client, definition = {}) {
  const handler = vi.fn(() => handler.mock.calls.length);
  client.registerFunction("count", handler, { description: "Counts", ...definition });
  return handler;
}

test("a sentence and a call lead to a final answer that uses the result", async () => {
  const { client } = startAgent([
    { text: ["Let me ", "look."], calls: [{ name: "stock", arguments: { sku: "A" } }] },
    ({ results }) => ({ text: ["We have ", `${results[0].result}.`], delayMs: 5 }),
  ]);
  client.registerFunction("stock", ({ sku }) => ({ A: 7 })[sku], { description: "Stock" });
  const events = recordEvents(client, "message:chunk", "message:complete");
  const message = await client.sendMessage("How many?");

  expect(message).toMatchObject({
    role: "assistant",
    status: "DONE",
    content: "Let me look.\n\nWe have 7.",
  });
  expect(events.pop()).toEqual(["message:complete", message]);
  expect(events.map(([, { content }]) => content).join("")).toBe(message.content);
  expect(events[0][1]).toMatchObject({
    messageId: message.id,
    conversationId: message.conversationId,
  });
});

test("a step's browser calls and its server call all get results, in the model's order", async () => {
  const tools = [
    {
      name: "whoami",
      description: "Who",
      zodSchema: z.object({ loud: z.boolean().default(true) }),
      handler: (params, _, { user }) => [params, user.id],
    },
  ];
  const { client, model } = startAgent(calling(["count"], ["count"], ["whoami"], ["count"]), {
    tools,
    authenticate: () => "user-1",
  });
  addCounter(client);
  await client.sendMessage("Go");
  expect(model.requests[1].results.map(({ result }) => result)).toEqual([
    1,
    2,
    [{ loud: true }, "user-1"],
    3,
  ]);
  expect(new Set(model.requests[1].messages.at(-1).results.map(({ callId }) => callId)).size).toBe(
    4,
  );
});

test("an unknown function gets an error that lists the real ones, and the next turn works", async () => {
  const { client, model } = startAgent([call("no such/thing"), "Sorry.", "Fine."]);
  addCounter(client);
  await client.sendMessage("Go");
  expect(model.requests[1].results).toMatchObject([
    { status: "error", code: "unknown_function", error: expect.stringContaining("count") },
  ]);
  expect((await client.sendMessage("And now?")).content).toBe("Fine.");
  expect(model.requests[2].messages[1].parts[0].name).toBe("no_such_thing");
});

describe("arguments", () => {
  test("that are blank mean an empty object", async () => {
    expect((await callWith({}, "", "  \n", "null")).map(({ result }) => result)).toEqual([
      {},
      {},
      {},
    ]);
  });

  test.each([
    ["broken", '{"a": tru}', "stop", "valid JSON"],
    ["a list", "[1]", "stop", "JSON object"],
    ["too deep", `${'{"a":'.repeat(5_000)}1${"}".repeat(5_000)}`, "stop", "levels deep"],
    ["cut off", '{"a": "unfini', "length", "cut off"],
    ["cut off before they began", "", "length", "cut off"],
  ])("that are %s never reach the handler or a later request", async (_, text, finish, hint) => {
    const { client, model } = startAgent([{ ...call("count", text), finish }, "Oops."]);
    const handler = addCounter(client);
    await client.sendMessage("Go");
    expect(handler).not.toHaveBeenCalled();
    expect(model.requests[1].results).toMatchObject([
      { code: "invalid_arguments", error: expect.stringContaining(hint) },
    ]);
    expect(model.requests[1].messages[1].parts[0].arguments).toEqual({});
  });

  test("over a bound are refused with the bound, and a corrected call runs", async () => {
    const { client, model } = startAgent([
      call("count", { n: 9 }),
      call("count", { n: 5 }),
      "Done.",
    ]);
    const handler = addCounter(client, {
      parameters: { type: "object", properties: { n: { maximum: 5 } } },
    });
    await client.sendMessage("Go");
    expect(model.requests[1].results[0].error).toContain("n: must be at most 5");
    expect(handler.mock.calls.map(([params]) => params)).toEqual([{ n: 5 }]);
  });
});

test("call_function reaches a function by name, with its arguments as an object or as text", async () => {
  const via = (args) => ["call_function", args];
  const { client, model } = startAgent(
    calling(
      via({ name: "echo", arguments: { a: 1 } }),
      via({ name: "echo", arguments: '{"a":2}' }),
      via({ name: "echo" }),
      via({}),
    ),
  );
  client.registerFunction("echo", (params) => params, { description: "Echoes" });
  await client.sendMessage("Go");
  expect(model.requests[1].results.map(({ result, code }) => result ?? code)).toEqual([
    { a: 1 },
    { a: 2 },
    {},
    "invalid_arguments",
  ]);
});

test("nine calls in a row run nine times, though every request and every event arrives twice", async () => {
  const { connect, server } = startAgent(({ step }) =>
    step < 9 ? call("count") : { text: ["Ni", "ne."], delayMs: 2 },
  );
  const client = connect({
    async fetch(url, init) {
      const [, second] = await Promise.all([0, 1].map(() => server.fetch(new Request(url, init))));
      return new Response((await second.text()).replace(/^data:.*\n\n/gm, "$&$&"), second);
    },
  });
  const handler = addCounter(client);
  const chunks = recordEvents(client, "message:chunk");
  await client.sendMessage("Go");
  expect(handler).toHaveBeenCalledTimes(9);
  expect(chunks.map(([, { content }]) => content).join("")).toBe("Nine.");
});

describe("a turn fails, and the next message works,", () => {
  async function expectFailure(script, code, options) {
    const agent = startAgent(
      (request) => (request.userText === "Next" ? "Fine." : script(request)),
      options,
    );
    const handler = addCounter(agent.client);
    const errors = recordEvents(agent.client, "message:error", "message:complete");
    const error = await agent.client.sendMessage("Go").catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "AgentError", code });
    expect(errors).toEqual([["message:error", { error }]]);
    expect(agent.client.getSnapshot()).toMatchObject({ status: "idle", error });
    const requests = agent.model.requests.length;
    expect((await agent.client.sendMessage("Next")).content).toBe("Fine.");
    return { handler, error, requests };
  }

  test("when the model never stops calling", async () => {
    const { handler, requests } = await expectFailure(() => call("count"), "step_limit");
    expect([requests, handler.mock.calls.length]).toEqual([25, 24]);
  });

  test("when the provider keeps failing after a call, which isn't run again", async () => {
    const fail = () =>
      Promise.reject(new ModelError("unavailable", "secret detail", { retryAfterMs: 1 }));
    const { handler, requests, error } = await expectFailure(
      ({ step }) => (step ? fail() : call("count")),
      "model_unavailable",
    );
    expect([requests, handler.mock.calls.length]).toEqual([5, 1]);
    expect(error.message).not.toContain("secret");
  });

  test("when the model goes silent", async () => {
    await expectFailure(() => new Promise(() => {}), "model_unavailable", {
      limits: { modelSilenceMs: 200, modelRetries: 0 },
    });
  });

  test("when the vendor withholds the answer", async () => {
    await expectFailure(() => ({ text: "Some", finish: "filtered" }), "model_filtered");
  });

  test("when a model object throws something of its own", async () => {
    const { error } = await expectFailure(
      () => Promise.reject(new Error("secret detail")),
      "internal_error",
    );
    expect(error.message).not.toContain("secret");
  });
});

test("calls past the limit of a step are answered without running", async () => {
  const { client, model } = startAgent(calling(...Array(34).fill(["count"])));
  const handler = addCounter(client);
  await client.sendMessage("Go");
  expect(handler).toHaveBeenCalledTimes(32);
  expect(model.requests[1].results.slice(31).map(({ code }) => code)).toEqual([
    undefined,
    "too_many_calls",
    "too_many_calls",
  ]);
});

test("text from a try that failed is taken back", async () => {
  const { client } = startAgent([
    async ({ onText }) => {
      onText("Half an ans");
      await vi.waitFor(() => expect(events).toHaveLength(1));
      throw new ModelError("unavailable", "cut", { retryAfterMs: 1 });
    },
    "Whole.",
  ]);
  const events = recordEvents(client, "message:chunk", "message:reset");
  expect((await client.sendMessage("Go")).content).toBe("Whole.");
  expect(
    events.reduce(
      (text, [name, { content }]) => (name === "message:reset" ? "" : text) + content,
      "",
    ),
  ).toBe("Whole.");
});

test("an answer that hits the output limit is kept, with a warning", async () => {
  const { client } = startAgent([{ text: "It begins", finish: "length" }]);
  const warnings = recordEvents(client, "warning");
  expect((await client.sendMessage("Go")).content).toBe("It begins");
  expect(warnings).toMatchObject([["warning", { code: "answer_cut" }]]);
});

describe("a stop", () => {
  test("aborts the model's request and keeps the text so far", async () => {
    const { client, model } = startAgent([
      ({ onText }) => new Promise(() => onText("So far")),
      "Fine.",
    ]);
    client.on("message:chunk", ({ content }) => content === "So far" && client.stop());
    expect(await client.sendMessage("Go")).toMatchObject({ status: "CANCELED", content: "So far" });
    expect(model.requests[0].signal.aborted).toBe(true);
    expect((await client.sendMessage("Next")).content).toBe("Fine.");
  });

  test("signals the handler, skips the rest, and lets a late result restart nothing", async () => {
    const { client, model } = startAgent([
      { calls: [{ name: "count" }, { name: "slow" }, { name: "count" }] },
      "Fine.",
    ]);
    const handler = addCounter(client);
    const slow = (_, __, { signal }) =>
      new Promise((resolve) => {
        signal.addEventListener("abort", () => setTimeout(resolve, 10, "late"));
        client.stop();
      });
    client.registerFunction("slow", slow, { description: "Slow" });
    expect((await client.sendMessage("Go")).status).toBe("CANCELED");
    await client.sendMessage("Next");

    expect([handler.mock.calls.length, model.requests.length]).toEqual([1, 2]);
    expect(
      model.requests[1].messages[2].results.map(({ content }) => JSON.parse(content)),
    ).toMatchObject([
      { status: "success" },
      { status: "cancelled", error: expect.stringContaining("may have taken effect") },
      { status: "cancelled", error: expect.stringContaining("did not run") },
    ]);
  });

  test("signals a server tool", async () => {
    const aborted = vi.fn();
    const handler = (_, __, { signal }) =>
      new Promise(() => [signal.addEventListener("abort", aborted), client.stop()]);
    const { client } = startAgent([call("slow")], {
      tools: [{ name: "slow", description: "Slow", handler }],
    });
    expect((await client.sendMessage("Go")).parts).toMatchObject([{ call: { status: "unknown" } }]);
    expect(aborted).toHaveBeenCalledOnce();
  });

  test("that overtakes its message never asks the model", async () => {
    const { client, model } = startAgent([]);
    const [message] = await Promise.all([client.sendMessage("Go"), client.stop()]);
    expect([message.status, model.requests]).toEqual(["CANCELED", []]);
  });
});

test("a message sent during a slow call waits its turn, and the status stays busy", async () => {
  const { client, model } = startAgent([call("slow"), "First.", "Second."]);
  let finish: (() => void) | undefined;
  client.registerFunction(
    "slow",
    () =>
      new Promise((resolve) => {
        finish = resolve;
      }),
    { description: "Slow" },
  );
  const first = client.sendMessage("One");
  await expect.poll(() => finish).toBeDefined();
  const second = client.sendMessage("Two");
  expect(client.getSnapshot().status).toBe("working");
  expect(client.getSnapshot().messages.at(-1)).toMatchObject({ content: "Two", status: "QUEUED" });
  finish();
  expect((await Promise.all([first, second])).map(({ content }) => content)).toEqual([
    "First.",
    "Second.",
  ]);
  expect(model.requests.map(({ userText }) => userText)).toEqual(["One", "One", "Two"]);
});
