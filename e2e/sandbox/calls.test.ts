import { describe, expect, test } from "vitest";
import { inEachRuntime, runInNode } from "./runtimes.js";

inEachRuntime((run) => {
  test("calls awaited in turn and at once give their own values", async () => {
    const { result, mostAtOnce } = await run(`
      const inTurn = [];
      for (const n of [1, 2, 3]) inTurn.push((await rtcAgent.echo({ n })).n);
      return [inTurn, await Promise.all([50, 40, 30, 20, 10].map((ms) => rtcAgent.slow({ ms })))];`);
    expect(result).toEqual([
      [1, 2, 3],
      [50, 40, 30, 20, 10],
    ]);
    expect(mostAtOnce).toBe(5);
  });

  test("any name can be called with either syntax", async () => {
    const words = [
      "then",
      "constructor",
      "name",
      "callFunction",
      "__proto__",
      "toJSON",
      "call",
      "add-to-cart",
    ];
    const functions = words.flatMap((word) => [word, `${word}.get`, `order.${word}`]);
    const chains = functions.map((name) =>
      name
        .split(".")
        .map((key) => `["${key}"]`)
        .join(""),
    );
    const { result } = await run(
      `return Promise.all([${chains.map((chain) => `rtcAgent${chain}({})`)},
        ${functions.map((name) => `rtcAgent.callFunction("${name}")`)}])`,
      { functions },
    );
    expect(result).toEqual([...functions, ...functions]);
  });

  test("a name that wasn't registered at the start is still sent", async () => {
    expect((await run("return rtcAgent.late.arrival()")).calls).toEqual(["late.arrival"]);
  });

  test("text survives both crossings", async () => {
    const text = "\uFEFFa\0b \uD83D 😀 \u2028";
    const { result } = await run(`
      const { text } = await rtcAgent.echo({ text: ${JSON.stringify(text)} });
      return text.split("").map((unit) => unit.charCodeAt(0))`);
    expect(String.fromCharCode(...result)).toBe(text);
  });

  test("a failed call rejects with its code and status", async () => {
    const { result } = await run(`try { await rtcAgent.broken() } catch (error) {
      return [error instanceof Error, error.message, error.code, error.status] }`);
    expect(result).toEqual([true, "Out of stock", "handler_error", "error"]);
  });

  test("an uncaught failure names the line and the function, and keeps the logs", async () => {
    expect(
      await run(
        "console.log('before');\nconst a = 1;\nconst b = await rtcAgent.broken();\nawait rtcAgent.echo()",
      ),
    ).toMatchObject({
      status: "error",
      error: "Line 3: broken failed: Out of stock",
      logs: ["before"],
      calls: ["broken"],
    });
  });

  test("an uncaught cancelled call cancels the script", async () => {
    expect(await run("await rtcAgent.declined()")).toMatchObject({
      status: "cancelled",
      code: "declined",
      error: "Line 1: declined was cancelled: The user declined.",
    });
  });

  test("calls that it forgot to await are waited for", async () => {
    expect(
      await run(`const done = [];
        [20, 10].forEach(async (ms) => { await rtcAgent.slow({ ms }); done.push(await rtcAgent.echo(1)) });
        return done`),
    ).toMatchObject({ result: [1, 1], underWay: 0 });
  });

  test("a failed script waits for the calls under way, and makes no more", async () => {
    const { logs, calls, underWay } = await run(`await Promise.all([
      rtcAgent.broken(), ...Array.from({ length: 59 }, () => rtcAgent.slow({ ms: 100 }))])`);
    expect([calls.length, underWay]).toEqual([50, 0]);
    expect(logs).toEqual(["[Calls still queued at the end, and never made: 10.]"]);
  });

  test("a call that never ends doesn't hold back a failure", async () => {
    const { error } = await run("await Promise.all([rtcAgent.hang(), rtcAgent.broken()])");
    expect(error).toBe("Line 1: broken failed: Out of stock");
  });

  test("a stop ends it at once, even between calls that were started together", async () => {
    expect(await run("await Promise.all([rtcAgent.stop(), rtcAgent.echo()])")).toMatchObject({
      status: "cancelled",
      calls: ["stop"],
    });
  });
});

// The engine is the same in every runtime.
describe("inside the engine", () => {
  const run = runInNode;

  test("awaiting, printing or listing a group calls nothing", async () => {
    const { result, calls } = await run(
      `const group = await rtcAgent.order; console.log(rtcAgent, group); JSON.stringify(group);
       return [Object.keys(group), "list" in group, String(group)]`,
      { functions: ["order.list", "order.get"] },
    );
    expect(result).toEqual([["list", "get"], true, "rtcAgent.order"]);
    expect(calls).toEqual([]);
  });

  test("dates, maps, sets and big integers become JSON", async () => {
    const { result } = await run(
      `return [new Date(0), new Map([["a", 1]]), new Set([1]), 5n, NaN, rtcAgent.echo()]`,
    );
    expect(result).toEqual([
      "1970-01-01T00:00:00.000Z",
      { a: 1 },
      [1],
      "5",
      "[NaN]",
      "[a promise that wasn't awaited]",
    ]);
  });

  test.each([
    ["NaN", "NaN"],
    ["Promise.resolve(1)", "a promise that wasn't awaited"],
  ])("%s as an argument is refused, not sent as something else", async (value, fault) => {
    const { error, calls } = await run(`await rtcAgent.echo({ amount: ${value} })`);
    expect(error).toBe(`Line 1: TypeError: echo was not called: "amount" is ${fault}.`);
    expect(calls).toEqual([]);
  });

  test.each([
    "return order.total;",
    "const { total } = order;",
    "const total = order.total;",
    "if (order.total) return 1;",
    "for (const item of order) {}",
    "order.total = 1;",
    "throw new TypeError('no');",
  ])("an error in `%s` names its own line", async (statement) => {
    const { error } = await run(
      `\`\`\`ts\ninterface A {\n  a: 1\n}\nfunction f(order?: A) {\n  let b;\n  ${statement}\n}\nf();\n\`\`\``,
    );
    expect(error).toMatch(/^Line 7: TypeError: /);
  });

  test.each([
    ["throw 'no'", "Uncaught: no"],
    ["throw null", "Uncaught: null"],
    ["setTimeout(() => { throw new Error('no') })", "Line 1: Error: no"],
    ["queueMicrotask(() => { throw new Error('no') })", "Line 1: Error: no"],
    ["const a = {}; a.a = a; return a", "its return value isn't JSON: circular reference"],
    ["throw { get a() { throw 1 } }", "can't be shown"],
  ])("`%s` fails the script", async (source, error) => {
    expect(await run(source)).toMatchObject({
      code: "script_error",
      error: expect.stringContaining(error),
    });
  });

  test.each([
    "rtcAgent.broken()",
    "rtcAgent.broken().then(() => {})",
    "Promise.all([rtcAgent.broken()])",
    "[1].forEach(async () => { await rtcAgent.broken() })",
    "setTimeout(async () => { await rtcAgent.broken() })",
  ])("the failure of a forgotten `%s` fails the script", async (statement) => {
    const { error } = await run(`${statement}; await rtcAgent.slow({ ms: 20 }); return 1`);
    expect(error).toMatch(/^Line 1: broken failed: Out of stock \(Nothing awaited/);
  });

  test("a failure inside its own forgotten function is logged", async () => {
    const { logs } = await run(
      "async function save() { await rtcAgent.broken() } save(); return 1",
    );
    expect(logs).toEqual(["[warn] broken failed after the script had returned: Out of stock"]);
  });

  test("a failure that is handled, early or late, doesn't fail the script", async () => {
    const { result } = await run(`
      const late = rtcAgent.broken().finally(() => {});
      await Promise.allSettled([1].map(async () => rtcAgent.broken()));
      await Promise.all([rtcAgent.broken(), rtcAgent.broken()]).catch(() => {});
      await Promise.any([rtcAgent.broken(), rtcAgent.echo()]);
      try { await late } catch { return "handled" }`);
    expect(result).toBe("handled");
  });
});
