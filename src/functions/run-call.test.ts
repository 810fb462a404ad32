import { CancelledError, defineRegistry } from "pagehand";
import { describe, expect, test, vi } from "vitest";
import { calling, callWith, recordEvents, startAgent } from "../../e2e/support/test-agent.js";

const throwing = (value) => () => {
  throw value;
};

const circular = {};
circular.self = circular;

test.each(
  [
    ["an Error", new Error("No such order"), "No such order"],
    ["an Error without a message", new RangeError(), "RangeError"],
    ["a string", "out of stock", "out of stock"],
    ["an object with a message", { message: "denied", code: 7 }, "denied"],
    ["a plain object", { code: 7 }, '{"code":7}'],
    ["null", null, "null"],
    ["undefined", undefined, "undefined"],
    ["a symbol", Symbol("odd"), "Symbol(odd)"],
    ["a circular object", circular, "can't be shown"],
    [
      "an object that throws when read",
      new Proxy({}, { get: throwing(1), getPrototypeOf: throwing(1) }),
      "can't be shown",
    ],
    [
      "an Error that throws when read",
      Object.defineProperty(new Error(), "message", { get: throwing(1) }),
      "can't be shown",
    ],
  ].map(([name, ...rest]) => [name, () => rest]),
)("a throw of %s reaches the model and onError as an error", async (_, row) => {
  const [thrown, text] = row();
  const errors = [];
  const results = await callWith(
    {
      handler: throwing(thrown),
      hooks: { onError: (error) => errors.push(error instanceof Error) },
    },
    {},
  );
  expect(results).toEqual([
    {
      status: "error",
      code: "handler_error",
      effect: expect.stringContaining("may have taken effect"),
      error: expect.stringContaining(text),
    },
  ]);
  expect(errors).toEqual([true]);
});

describe("a result", () => {
  const resultOf = async (value) => (await callWith({ handler: () => value }, {}))[0];

  test.each([
    ["nothing", undefined, undefined],
    ["a falsy value", 0, 0],
    ["null", null, null],
    [
      "values that JSON lacks",
      { n: 10n, set: new Set([1]), map: new Map([["a", 1]]), at: new Date(0) },
      { n: "10", set: [1], map: [["a", 1]], at: "1970-01-01T00:00:00.000Z" },
    ],
    ["control characters", "a\0\ud800\n", "a\0\ud800\n"],
  ])("may be %s", async (_, value, result) => {
    expect(await resultOf(value)).toEqual({ status: "success", result });
  });

  test("that can't be sent says that the function did run", async () => {
    expect(await resultOf(circular)).toMatchObject({
      code: "unserializable_result",
      error: expect.stringContaining("took effect"),
    });
  });

  test.each([
    ["text", "é".repeat(5_000_000)],
    ["quotes", Array(20_000).fill({ 'a"': '"\\' })],
  ])("of too much %s is cut to the limit, with a note", async (_, value) => {
    const outcome = await resultOf(value);
    const bytes = Buffer.byteLength(JSON.stringify(outcome));
    expect(outcome).toMatchObject({ status: "success", note: expect.stringContaining("cut") });
    expect(bytes).toBeLessThanOrEqual(50_000);
    expect(bytes).toBeGreaterThan(45_000);
  });

  test("of exactly the limit is whole", async () => {
    expect(await resultOf("x".repeat(49_998))).toEqual({
      status: "success",
      result: "x".repeat(49_998),
    });
  });

  test("that nests too deep for a request goes as text", async () => {
    const json = `${"[".repeat(500)}${"]".repeat(500)}`;
    expect(await resultOf(JSON.parse(json))).toMatchObject({ status: "success", result: json });
  });

  test("follows the server's limit", async () => {
    const { client, model } = startAgent(calling(["big"]), { limits: { resultBytes: 90_000 } });
    client.registerFunction("big", () => "x".repeat(80_000), { description: "Big" });
    await client.sendMessage("Go");
    expect(model.requests[1].results[0].result).toHaveLength(80_000);
  });
});

test("a huge error is cut too", async () => {
  const [{ error }] = await callWith({ handler: throwing("x".repeat(9_000_000)) }, {});
  expect(error.length).toBeLessThan(50_000);
});

describe("hooks", () => {
  test("run around the handler, and only onStart is awaited", async () => {
    const order = [];
    const never = (name) => (value) => new Promise(() => order.push([name, value]));
    const hooks = {
      onStart: (params) =>
        new Promise((resolve) => setTimeout(() => resolve(order.push(["start", params])), 20)),
      onProgress: never("progress"),
      onSuccess: never("success"),
      onError: never("error"),
    };
    const handler = (_, onProgress) => {
      onProgress(30);
      return "ok";
    };
    expect(await callWith({ hooks, handler }, { a: 1 })).toEqual([
      { status: "success", result: "ok" },
    ]);
    expect(order).toEqual([
      ["start", { a: 1 }],
      ["progress", 30],
      ["success", "ok"],
    ]);
  });

  test.each([
    [new CancelledError("Not now"), "cancelled", 0],
    [new Error("Not now"), "error", 1],
  ])("onStart throwing %s stops the call as %s", async (thrown, status, errors) => {
    const [handler, onError] = [vi.fn(), vi.fn()];
    const results = await callWith({ handler, hooks: { onStart: throwing(thrown), onError } }, {});
    expect(results).toMatchObject([{ status, error: "Not now" }]);
    expect([handler.mock.calls.length, onError.mock.calls.length]).toEqual([0, errors]);
  });

  test("that throw are reported and change nothing", async () => {
    const { client, model } = startAgent(calling(["run"]));
    const warnings = recordEvents(client, "warning");
    const hooks = { onProgress: throwing("a"), onSuccess: () => Promise.reject("b") };
    client.registerFunction("run", (_, onProgress) => onProgress(1) ?? "ok", {
      description: "Runs",
      hooks,
    });
    await client.sendMessage("Go");
    expect(model.requests[1].results).toEqual([{ status: "success", result: "ok" }]);
    expect(warnings.map(([, { code }]) => code)).toEqual(["hook_failed", "hook_failed"]);
  });
});

test("every call that starts ends with an event, under its registered name", async () => {
  const registry = defineRegistry({ name: "App" });
  const order = registry.createGroup({ name: "order", description: "Orders" });
  order.register({ name: "ok", description: "a", handler: () => 1 });
  order.register({ name: "fails", description: "b", handler: throwing("broken") });
  order.register({ name: "quits", description: "c", handler: throwing(new CancelledError()) });
  order.register({
    name: "picky",
    description: "d",
    parameters: { type: "object", required: ["x"] },
    handler() {},
  });
  const names = ["ok", "fails", "quits", "picky"];
  const { client } = startAgent(calling(...names.map((name) => [`order_${name}`, { n: 1 }])), {
    client: { registry },
  });
  const [started, ended] = [
    recordEvents(client, "function:invoke"),
    recordEvents(client, "function:result"),
  ];
  const { conversationId } = await client.sendMessage("Go");

  expect(started.map(([, event]) => event)).toEqual(
    names.map((name) => ({
      invocationId: expect.any(String),
      functionName: `order.${name}`,
      arguments: { n: 1 },
      conversationId,
    })),
  );
  expect(ended.map(([, { invocationId, ...event }]) => event)).toEqual([
    { functionName: "order.ok", status: "success", result: 1 },
    { functionName: "order.fails", status: "error", error: "broken" },
    { functionName: "order.quits", status: "cancelled", error: "The call was cancelled." },
    {
      functionName: "order.picky",
      status: "error",
      error: expect.stringContaining("x: is required"),
    },
  ]);
  expect(ended.map(([, event]) => event.invocationId)).toEqual(
    started.map(([, event]) => event.invocationId),
  );
});

test("calls run in order, and only readOnly neighbours overlap", async () => {
  const { client } = startAgent(
    calling(...["read", "read", "write", "write", "read"].map((name) => [name])),
  );
  const log = [];
  for (const name of ["read", "write"]) {
    const handler = async () => {
      log.push(`${name}(`);
      await new Promise((resolve) => setTimeout(resolve, 20));
      log.push(")");
    };
    client.registerFunction(name, handler, { description: name, readOnly: name === "read" });
  }
  await client.sendMessage("Go");
  expect(log.join("")).toBe("read(read())write()write()read()");
});

test("a handler or a listener that changes its arguments changes nobody else's", async () => {
  const { client, model } = startAgent(calling(["run", { list: [1] }]));
  client.on("function:invoke", (event) => event.arguments.list.push("listener"));
  client.registerFunction("run", ({ list }) => list.splice(0), { description: "Runs" });
  const { parts } = await client.sendMessage("Go");
  expect(model.requests[1].results[0].result).toEqual([1]);
  expect(parts[0].call.arguments).toEqual({ list: [1] });
});
