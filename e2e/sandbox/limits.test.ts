import { describe, expect, test } from "vitest";
import { inEachRuntime, runInNode } from "./runtimes.js";

const brief = { limits: { scriptMs: 300 } };
const unhurried = { limits: { scriptMs: 50_000, scriptMemoryBytes: 32 * 1024 * 1024 } };

inEachRuntime((run) => {
  test.each([
    ["an endless loop", "for (;;) {}"],
    ["a loop that catches everything", "for (;;) try { for (;;) {} } catch {}"],
    ["a catastrophic regex", `/(a+)+$/.test("a".repeat(60) + "!")`],
    ["endless promise jobs", "for (;;) await null"],
    ["an endless interval", "setInterval(() => {}, 1)"],
    ["an endless chain of timers", "for (;;) await new Promise((wake) => setTimeout(wake))"],
    ["a long sleep", "await new Promise((wake) => setTimeout(wake, Infinity))"],
    ["a promise that never settles", "await new Promise(() => {})"],
    [
      "computing between calls",
      "for (;;) { await rtcAgent.echo(); for (let i = 0; i < 1e6; i++); }",
    ],
  ])("%s ends at the time limit", async (_, source) => {
    expect(await run(source, brief)).toMatchObject({
      code: "script_timeout",
      error: expect.stringContaining("time limit of 0.3 s"),
    });
  });

  test("waiting for calls isn't running time, even when they block the page", async () => {
    const source = "return [await rtcAgent.slow({ ms: 1200 }), await rtcAgent.block({ ms: 1200 })]";
    expect((await run(source, { limits: { scriptMs: 1000 } })).result).toEqual([1200, 1200]);
  });

  test("the timer that lost a race doesn't hold back the result", async () => {
    const source =
      "return Promise.race([rtcAgent.echo(1), new Promise((_, no) => setTimeout(no, 30000))])";
    expect((await run(source)).result).toBe(1);
  });

  test.each([
    ["arrays", "const all = []; for (;;) all.push(new Array(1e5).fill(1))"],
    ["small objects", "let list; for (;;) list = { list }"],
    ["a doubling string", `let text = "x"; for (;;) text += text`],
    ["one buffer", "new ArrayBuffer(1e9)"],
    [
      "buffers, catching the error",
      "const all = []; for (;;) try { all.push(new ArrayBuffer(1e6)) } catch {}",
    ],
  ])("a memory bomb of %s ends at the memory limit", async (_, source) => {
    expect(await run(source, unhurried)).toMatchObject({
      code: "script_memory_limit",
      error: expect.stringContaining("memory limit of 32 MB"),
    });
  });

  test("memory below the limit can be used", async () => {
    expect((await run("return new Uint8Array(100e6).length")).result).toBe(100e6);
  });

  test.each([
    "function f() { f() } f()",
    "async function f() { await f() } await f()",
    "function f() { [1].map(f) } f()",
    "const a = { get b() { return this.b } }; a.b",
    `JSON.parse("[".repeat(1e5))`,
    "let a = []; for (let i = 0; i < 1e5; i++) a = [a]; a.flat(Infinity)",
  ])("`%s` ends at the stack limit", async (source) => {
    expect(await run(source)).toMatchObject({
      code: "script_stack_limit",
      error: expect.stringContaining("stack limit of 128 KB"),
    });
  });

  test("the call limit can't be caught", async () => {
    const { code, error, calls } = await run("for (;;) try { await rtcAgent.echo() } catch {}", {
      limits: { scriptCalls: 7 },
    });
    expect([code, calls.length]).toEqual(["script_call_limit", 7]);
    expect(error).toContain("limit of 7 calls");
  });

  test("10,000 calls fired at once reach the page 50 at a time", async () => {
    const { result, mostAtOnce } = await run(
      `const all = await Promise.all(Array.from({ length: 10000 }, (_, n) => rtcAgent.echo(n)));
       return all.every((value, n) => value === n)`,
      { limits: { scriptMs: 50_000 } },
    );
    expect([result, mostAtOnce]).toEqual([true, 50]);
  });

  test("a huge return value or error is cut", async () => {
    const { result, note } = await run(`return "x".repeat(5e6)`);
    expect(result.length).toBe(1_000_000);
    expect(note).toContain("5,000,002 characters");
    expect((await run(`throw new Error("x".repeat(5e6))`)).error.length).toBe(4000);
  });

  test("a script that had to be terminated keeps its logs", async () => {
    const source = `console.log("started"); /(a+)+$/.test("a".repeat(60) + "!")`;
    expect((await run(source, { limits: { scriptMs: 1000 } })).logs).toEqual(["started"]);
  });
});

// The engine is the same in every runtime.
describe("before anything crosses", () => {
  const run = runInNode;

  test.each([
    [`await rtcAgent.echo({ text: "x".repeat(5e6) })`, "limit of 1,000,000 characters"],
    ["let a = {}; for (let i = 0; i < 101; i++) a = { a }; await rtcAgent.echo(a)", "100 levels"],
    [`await rtcAgent.callFunction("x".repeat(501))`, "500 characters"],
    [`for (;;) rtcAgent.echo("x".repeat(9e5))`, "32,000,000 characters of arguments in all"],
    ["let a = []; for (let i = 0; i < 101; i++) a = [a]; return a", "100 levels"],
    ["for (;;) setTimeout(() => {}, 1000)", "10,000 pending timers"],
    [`btoa("x".repeat(5e6))`, "4,000,000 characters"],
  ])("`%s` is refused before it reaches the page", async (source, limit) => {
    expect(await run(source, { limits: { scriptMs: 50_000 } })).toMatchObject({
      error: expect.stringContaining(limit),
      calls: [],
    });
  });

  test.each(["'é'.repeat(1e5)", "''", "'a line'"])(
    "logging %s in a loop keeps about 10 kB and says so",
    async (value) => {
      const { logs } = await run(
        `const line = ${value}; for (let i = 0; i < 5000; i++) console.log(line)`,
      );
      expect(Buffer.byteLength(JSON.stringify(logs))).toBeLessThan(10_200);
      expect(logs.at(-1)).toBe("[Console output past the limit of 10,000 bytes was left out.]");
    },
  );
});
