import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";

/** An agent whose model runs each user message as a script. `run` gives what the model then sees. */
function start(limits = {}) {
  const model = scriptedModel(({ step, userText }) =>
    step === 0 ? call("script", { code: userText }) : "Done.",
  );
  const { client, close } = createTestAgent({ model, client: { scripts: true, limits } });
  onTestFinished(close);
  return {
    client,
    register: (name, handler, extra = {}) =>
      client.registerFunction(name, handler, { description: name, ...extra }),
    async run(code) {
      await client.sendMessage(code);
      return model.requests.at(-1).results[0];
    },
  };
}

test("a script gives the same result fenced, as statements and as an arrow function", async () => {
  const { register, run } = start();
  register("add-to-cart", ({ id }) => `added ${id}`);
  const body = `const id: number = 7;\nreturn await rtcAgent["add-to-cart"]({ id });`;
  for (const code of [`\`\`\`ts\n${body}\n\`\`\``, body, `async () => {\n${body}\n}`]) {
    expect(await run(code)).toMatchObject({ status: "success", result: "added 7" });
  }
});

test("a syntax error reaches the model with its line", async () => {
  expect(await start().run("1;\nconst = 2")).toMatchObject({
    status: "error",
    error: expect.stringContaining("Line 2: SyntaxError"),
  });
});

test("a call that never settles times out, and its late result reaches no later script", async () => {
  const { register, run } = start({ handlerMs: 500 });
  let release = (_value) => {};
  register("double", ({ n }) => n * 2);
  register(
    "hang",
    () =>
      new Promise((resolve) => {
        release = resolve;
      }),
  );
  register("release", () => {
    release("late");
    return "own";
  });

  const first = await run(`const values = [];
    for (const n of [1, 2, 3]) values.push(await rtcAgent.double({ n }));
    console.log(values, await Promise.all([1, 2, 3, 4, 5].map((n) => rtcAgent.double({ n }))));
    await rtcAgent.hang()`);
  expect(first.error).toMatch(/^Line 4: hang failed: The call timed out after 0.5 s/);
  expect(first.logs).toEqual(["[2,4,6] [2,4,6,8,10]"]);

  const second = await run(
    "return Promise.all(Array.from({ length: 9 }, () => rtcAgent.release()))",
  );
  expect(second.result).toEqual(Array(9).fill("own"));
});

test("a failed script reports its line, its logs and the calls that took effect", async () => {
  const { register, run } = start();
  register("refund", ({ id }) => {
    if (id === 3) throw new Error("Already refunded");
  });
  const { error, logs, callsMade } = await run(
    "for (const id of [1, 2, 3, 4]) {\n  await rtcAgent.refund({ id });\n  console.log('refunded', id);\n}",
  );
  expect(error).toBe("Line 2: refund failed: Already refunded");
  expect(logs).toEqual(["refunded 1", "refunded 2"]);
  expect(callsMade.map((made) => [made.arguments.id, made.status])).toEqual([
    [1, "success"],
    [2, "success"],
    [3, "error"],
  ]);
});

test("a TypeError comes with its source line and the shapes of the results so far", async () => {
  const { register, run } = start();
  register("list", () => ({ orders: [{ id: 1, note: "private" }], next: null }));
  const result = await run(
    "```js\nconst all = await rtcAgent.list();\nreturn all.filter(Boolean);\n```",
  );
  expect(result.error.split("\n")).toEqual([
    expect.stringMatching(/^Line 3: TypeError/),
    "list returned { orders: Array<{ id: number, note: string }>, next: null }",
  ]);
  expect(result.sourceLine).toBe("return all.filter(Boolean);");
});

test("a script that returns nothing still has a tally", async () => {
  const { register, run } = start();
  register("refund", () => {});
  expect(await run("for (const id of []) await rtcAgent.refund({ id });")).toEqual({
    status: "success",
    tally: "The script made no calls.",
  });
  const result = await run("for (let id = 0; id < 25; id++) await rtcAgent.refund({ id });");
  expect(result).toMatchObject({ tally: "refund: 25 succeeded", callsOnlyInTally: 15 });
});

test("a script's numbers reach a handler as written, or not at all", async () => {
  const { register, run } = start();
  const seen = [];
  register("get", ({ id }) => void seen.push(id));
  for (const id of [
    "9007199254740993",
    "0x20000000000001",
    "0.123456789012345678901",
    'Number("9007199254740993")',
    'JSON.parse("[1234567890123456789]")',
  ]) {
    expect((await run(`await rtcAgent.get({ id: ${id} })`)).error, id).toContain("as a string");
  }
  await run(
    "for (const id of [9_007_199_254_740_991, 6.02e23, .50, 0xff, 2n ** 64n]) rtcAgent.get({ id })",
  );
  expect(seen).toEqual([9007199254740991, 6.02e23, 0.5, 255, "18446744073709551616"]);
});

test("a slip in a script's call is mended", async () => {
  const { register, run } = start();
  const properties = { note: { type: "string" }, to: { type: "object" } };
  register("ship", (params) => params, { parameters: { type: "object", properties } });
  const { result } = await run(`rtcAgent.ship({ note: null, to: '{"city":"Oslo"}' })`);
  expect(result).toEqual({ to: { city: "Oslo" } });
});

test("an unknown function's error lists those that exist", async () => {
  const { register, run } = start();
  register("refund", () => {});
  expect((await run("await rtcAgent.order.refnud()")).error).toMatch(
    /order\.refnud.*Available: refund/,
  );
});

test("declining one of many calls ends the script, and no other is asked about or run", async () => {
  const { client, register, run } = start();
  const refunded = [];
  register("refund", ({ id }) => refunded.push(id), { requiresApproval: true });
  const result = run("await Promise.all([1, 2, 3].map((id) => rtcAgent.refund({ id })))");
  await expect.poll(() => client.getSnapshot().approvals).toHaveLength(1);
  client.rejectFunction(client.getSnapshot().approvals[0].invocationId);

  expect(await result).toMatchObject({ status: "cancelled", code: "declined" });
  expect([refunded, client.getSnapshot().approvals]).toEqual([[], []]);
});

test("a stopped script makes no further call", async () => {
  const { client, register, run } = start();
  let ticks = 0;
  register("tick", () => {
    if (++ticks === 5) void client.stop();
  });
  const stopped = await client.sendMessage("for (;;) try { await rtcAgent.tick() } catch {}");
  expect(stopped.status).toBe("CANCELED");
  expect((await run("return 1")).result).toBe(1);
  expect(ticks).toBe(5);
});

test("Node doesn't take many calls at once for a leak of listeners", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  onTestFinished(() => warn.mockRestore());
  const { register, run } = start();
  const waiting = [];
  register("meet", () => {
    const met = new Promise((resolve) => waiting.push(resolve));
    if (waiting.length === 20) for (const resolve of waiting) resolve("met");
    return met;
  });
  const { result } = await run("Promise.all(Array.from({ length: 20 }, () => rtcAgent.meet()))");
  expect(result).toEqual(Array(20).fill("met"));
  expect(warn).not.toHaveBeenCalled();
});
