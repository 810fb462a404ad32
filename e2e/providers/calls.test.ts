import { defineRegistry } from "pagehand";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { anthropic, compatible, googleObject, openai, PROVIDERS } from "./providers.js";
import { chunk } from "./servers/chat-completions.js";
import { startAgent } from "./start-agent.js";

const DONE = { text: "Done." };
const step = (name, args?) => ({ calls: [{ name, args }] });
const object = (properties) => ({ type: "object", properties });

describe.each([openai, anthropic, compatible()])("arguments from $name", (provider) => {
  test.each(['{"note":"ha', ""])("cut at %j never run, and the model is told", async (args) => {
    const script = [{ ...step("save", args), finish: "length" }, DONE];
    const { client, vendor, register } = await startAgent(provider, script);
    const runs = register("save", object({ note: { type: "string" } }));
    expect((await client.sendMessage("Save")).content).toBe("Done.");
    await client.sendMessage("And?");
    expect(runs).toEqual([]);
    expect(vendor.requests[1].results).toEqual([expect.stringMatching(/cut/)]);
    expect(vendor.refusals).toEqual([]);
  });

  test.each(["", "  ", undefined])("of %j mean an empty object", async (args) => {
    const { client, register } = await startAgent(provider, [step("list", args), DONE]);
    const runs = register("list");
    await client.sendMessage("List");
    expect(runs).toEqual([{}]);
  });
});

describe("on a compatible server", () => {
  async function run(pieces) {
    const events = [...pieces.map((piece) => chunk({ tool_calls: [piece] })), chunk({}, "stop")];
    const { client, vendor, register } = await startAgent(compatible(), [{ events }, DONE]);
    const runs = register("add", object({ n: { type: "integer" } }), (_, run) => `run ${run}`);
    await client.sendMessage("Add");
    return { runs, request: vendor.requests[1] };
  }

  test.each([0, undefined])("calls with the index %s keep their own arguments", async (index) => {
    const { runs } = await run(
      [1, 2].flatMap((n) => [
        { index, id: `call_${n}`, function: { name: "add", arguments: '{"n"' } },
        { index, function: { arguments: `:${n}}` } },
      ]),
    );
    expect(runs).toEqual([{ n: 1 }, { n: 2 }]);
  });

  test("two identical calls without ids both run, and each gets its result", async () => {
    const { request } = await run(
      Array(2).fill({ function: { name: "add", arguments: '{"n":1}' } }),
    );
    const results = request.body.messages.filter(({ role }) => role === "tool");
    expect(new Set(results.map((result) => result.tool_call_id)).size).toBe(2);
    expect(request.results).toEqual([
      expect.stringContaining("run 1"),
      expect.stringContaining("run 2"),
    ]);
  });
});

describe.each([...PROVIDERS, googleObject])("with $name", (provider) => {
  /** Has the model call with `bad`, then with `good`, and gives what it was told of the first. */
  async function refusalOf(schema, bad, good) {
    const { client, vendor } = await startAgent(provider, [
      step("order", bad),
      step("order", good),
      DONE,
    ]);
    const runs = [];
    client.registerFunction("order", (params) => runs.push(params), {
      description: "Orders.",
      ...schema,
    });
    expect((await client.sendMessage("Order")).content).toBe("Done.");
    expect(runs).toEqual([good]);
    return vendor.requests[1].results[0];
  }

  test("a positive integer, a literal and a record are accepted, and zero is refused", async () => {
    const zodSchema = z.object({
      count: z.int().positive(),
      kind: z.literal("gift"),
      tags: z.record(z.string(), z.number()),
    });
    const good = { count: 1, kind: "gift", tags: { red: 2 } };
    expect(await refusalOf({ zodSchema }, { ...good, count: 0 }, good)).toMatch(/count.*>0/);
  });

  test("a pattern that the provider would refuse is still enforced", async () => {
    const parameters = object({ code: { type: "string", pattern: "\\p{Lu}\\d" } });
    expect(await refusalOf({ parameters }, { code: "a1" }, { code: "É1" })).toMatch(
      /code: must match/,
    );
  });

  test("a call past a maximum is refused with the bound, and its correction runs", async () => {
    const parameters = object({ count: { type: "integer", maximum: 5 } });
    expect(await refusalOf({ parameters }, { count: 9 }, { count: 5 })).toMatch(/count.*5/);
  });

  test("a root union and a bare array work beside a plain function", async () => {
    const calls = [
      { name: "pay", args: { iban: "NL1" } },
      { name: "tag", args: { tags: [1, "a"] } },
      { name: "plain", args: {} },
    ];
    const { client, register } = await startAgent(provider, [{ calls }, DONE]);
    const form = (field) => ({ ...object({ [field]: { type: "string" } }), required: [field] });
    const runs = [
      register("pay", { type: "object", oneOf: [form("card"), form("iban")] }),
      register("tag", object({ tags: { type: "array" } })),
      register("plain"),
    ];
    await client.sendMessage("Go");
    expect(runs).toEqual(calls.map(({ args }) => [args]));
  });

  test("awkward names get legal, distinct wire names that reach their own handlers", async () => {
    const { client, vendor } = await startAgent(provider, [DONE]);
    const ran = [];
    const fn = (path) => ({ description: `Runs ${path}`, handler: () => ran.push(path) });
    const registry = defineRegistry({ name: "Shop" });
    const [group, long] = ["g".repeat(49), "f".repeat(50)];
    for (const [name, member] of [
      ["order", "create"],
      [group, long],
    ]) {
      registry
        .createGroup({ name, description: "A group." })
        .register({ name: member, ...fn(`${name}.${member}`) });
    }
    client.addRegistry(registry);
    for (const name of ["order_create", "3d_view"]) {
      const { handler, description } = fn(name);
      client.registerFunction(name, handler, { description });
    }

    await client.sendMessage("Hi");
    const paths = ["order.create", "order_create", "3d_view", `${group}.${long}`];
    const calls = paths.map((path) => ({
      name: vendor.requests[0].tools.find(({ description }) => description.includes(`Runs ${path}`))
        .name,
      args: {},
    }));
    vendor.script = [{ calls }, DONE];
    await client.sendMessage("Run them all");
    expect(ran).toEqual(paths);
  });

  test("a call to an illegal name does not spoil the history", async () => {
    const { client, vendor } = await startAgent(provider, [step("no such.tool!", {}), DONE]);
    expect((await client.sendMessage("Go")).content).toBe("Done.");
    expect(vendor.refusals).toEqual([]);
  });
});
