import { CancelledError, defineRegistry } from "pagehand";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { calling, startAgent } from "../../e2e/support/test-agent.js";

const returning = (name, value, extra = {}) => ({
  name,
  description: `Gives ${value}`,
  handler: () => value,
  ...extra,
});
const namesOf = (functions) => functions.map(({ name }) => name);

test("lists, replaces and removes functions by path", async () => {
  const registry = defineRegistry({ name: "App", functions: [returning("ping", 0)] });
  const order = registry.createGroup({ name: "order", description: "Orders" });
  const removeFirst = order.register(returning("get", 1));
  order.register(returning("get", 2));
  order.register(returning("list", 3));
  removeFirst();
  expect(namesOf(registry.listFunctions())).toEqual(["ping", "order.get", "order.list"]);
  expect(await registry.execute("order.get")).toBe(2);

  expect([
    order.unregister("get"),
    registry.unregister("order.list"),
    registry.unregister("order.list"),
  ]).toEqual([true, true, false]);
  await expect(registry.execute("order.get")).rejects.toMatchObject({
    code: "unknown_function",
    message: expect.stringContaining("ping"),
  });
});

test("a bad replacement leaves the function in place", async () => {
  const registry = defineRegistry({ name: "App", functions: [returning("ping", 1)] });
  expect(() =>
    registry.register(returning("ping", 2, { parameters: { type: "string" } })),
  ).toThrow();
  expect(await registry.execute("ping")).toBe(1);
});

test("a group's name follows the rule for a function's", () => {
  expect(() => defineRegistry({ name: "App" }).createGroup({ name: "a.b" })).toThrow(
    'group name "a.b"',
  );
});

test("execute validates, runs the hooks, and gives the handler's own value or error", async () => {
  const failure = new Error("Sold out");
  const onStart = vi.fn();
  const handler = ({ at }) => (at.getTime() ? at : Promise.reject(failure));
  const registry = defineRegistry({
    name: "App",
    functions: [
      {
        name: "book",
        description: "Books",
        zodSchema: z.object({ at: z.date() }),
        hooks: { onStart },
        handler,
      },
    ],
  });
  await expect(registry.execute("book", { at: 5 })).rejects.toMatchObject({
    code: "invalid_arguments",
  });
  expect(await registry.execute("book", { at: new Date(5) })).toEqual(new Date(5));
  await expect(registry.execute("book", { at: new Date(0) })).rejects.toBe(failure);
  expect(onStart).toHaveBeenCalledTimes(2);
});

test("execute can't skip an approval", async () => {
  const registry = defineRegistry({
    name: "App",
    functions: [returning("wipe", "gone", { requiresApproval: true })],
  });
  await expect(registry.execute("wipe")).rejects.toBeInstanceOf(CancelledError);

  const { client } = startAgent([], { client: { registry } });
  client.on("function:awaiting-approval", ({ invocationId }) =>
    client.approveFunction(invocationId),
  );
  expect(await registry.execute("wipe")).toBe("gone");
});

test("several registries serve one client, and the later one wins a name", async () => {
  const group = (...functions) => [{ name: "order", description: "Orders", functions }];
  const first = defineRegistry({
    name: "Shop",
    persona: "Be brisk.",
    groups: group(returning("get", "first"), returning("list", "list")),
  });
  const second = defineRegistry({
    name: "Billing",
    persona: "Be exact.",
    groups: group(returning("get", "second")),
  });
  const { client, model } = startAgent(calling(["order_get"], ["order_list"]), {
    client: { registry: first },
    instructions: "Never swear.",
  });
  const remove = client.addRegistry(second);
  await client.sendMessage("Go");
  remove();
  await client.sendMessage("Again");

  const results = [1, 3].map((index) => model.requests[index].results.map(({ result }) => result));
  expect(results).toEqual([
    ["second", "list"],
    ["first", "list"],
  ]);
  expect(model.requests[0].system).toMatch(/Never swear\..*Be brisk\.\nBe exact\./s);
  expect(model.requests[2].system).not.toContain("Be exact.");
});

test("names that a vendor would refuse or confuse get legal, distinct ones on the wire", async () => {
  const long = "x".repeat(50);
  const registry = defineRegistry({
    name: "App",
    functions: ["order_create", "1st", "_1st", "-dash"].map((name) => returning(name, name)),
    groups: [
      { name: "order", functions: [returning("create", "order.create")] },
      { name: "search", functions: [returning("docs", "search.docs")] },
      { name: long, functions: ["a", "b"].map((end) => returning(long.slice(1) + end, end)) },
    ],
  });
  const own = ({ tools }) => tools.filter(({ description }) => description.startsWith("Gives"));
  const { client, model } = startAgent(
    (request) => (request.step ? "Done." : { calls: own(request) }),
    { client: { registry } },
  );
  await client.sendMessage("Go");

  const names = namesOf(model.requests[0].tools);
  expect(new Set(names).size).toBe(12);
  expect(names.filter((name) => !/^[A-Za-z_][\w-]{0,63}$/.test(name))).toEqual([]);
  expect(model.requests[1].results.map(({ result }) => result)).toEqual([
    "order_create",
    "1st",
    "_1st",
    "-dash",
    "order.create",
    "search.docs",
    "a",
    "b",
  ]);
});
