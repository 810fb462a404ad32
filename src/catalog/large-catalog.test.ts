import { once } from "node:events";
import { createServer } from "node:http";
import { defineRegistry, withMeta } from "pagehand";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";

/** An agent whose model makes the call that `use` is given, and whose result `use` returns. */
function setUp() {
  let next: ReturnType<typeof call>;
  const model = scriptedModel(({ step }) => (step === 0 ? next : "Done."));
  const registry = defineRegistry({ name: "Shop" });
  const { client, close } = createTestAgent({ model, client: { registry } });
  onTestFinished(close);
  async function use(tool, args, message = "Go") {
    next = call(tool, args);
    await client.sendMessage(message);
    return model.requests.at(-1).results[0];
  }
  const read = async (path) => (await use("read_docs", { path })).result;
  const beside = () =>
    model.requests.at(-1).messages.findLast(({ role }) => role === "user").matches ?? "";
  return { client, registry, model, use, read, beside };
}

const refund = {
  name: "refund",
  description: "Give money back.",
  zodSchema: z.object({
    id: withMeta(z.string().regex(/^ORD-\d+$/), { example: "ORD-42" }),
    email: z.email(),
    when: z.date(),
    at: z.tuple([z.number(), z.string()]),
    speed: z.enum(["slow", "fast"]).default("slow"),
  }),
  handler: ({ id }) => `Refunded ${id}`,
};

it("keeps the docs and search in step with each register and unregister", async () => {
  const { registry, use, read } = setUp();
  const orders = registry.createGroup({ name: "order", description: "Orders" });
  orders.register({ name: "list", description: "Lists.", handler: () => [] });
  const mentions = async () => {
    const search = await use("search_docs", { query: "money" });
    const texts = [await read("/AGENT.md"), await read("/functions/INDEX.md"), search.result];
    texts.push((await read("/functions/order/refund.md")) ?? "");
    return texts.map((text) => JSON.stringify(text).includes("refund"));
  };

  expect(await mentions()).toEqual([false, false, false, false]);
  orders.register(refund);
  expect(await mentions()).toEqual([true, true, true, true]);
  orders.register({ ...refund, description: "Reworded." });
  expect(await read("order.refund")).toContain("Reworded.");
  orders.unregister("refund");
  expect(await mentions()).toEqual([false, false, false, false]);
});

it("shows an example for a typed schema that runs as a script", async () => {
  const { registry, use, read } = setUp();
  registry.createGroup({ name: "3d-order" }).register(refund);
  const code = /```js\n.*\nawait (.*)\n```/.exec(await read("3d-order.refund"))[1];
  expect(await use("script", { code: `return await ${code}` })).toMatchObject({
    status: "success",
    result: "Refunded ORD-42",
  });
});

it("finds, describes and calls one of 2,000 functions", async () => {
  const { registry, model, use, read, beside } = setUp();
  const group = registry.createGroup({ name: "report" });
  for (let n = 0; n < 1999; n++) {
    group.register({ name: `show${n}`, description: `Shows report ${n}.`, handler: () => n });
  }
  registry.createGroup({ name: "warehouse" }).register({
    name: "restock",
    description: "Orders more of a product.",
    parameters: { type: "object", properties: { pallets: { type: "integer", maximum: 9 } } },
    handler: ({ pallets }) => `${pallets} ordered`,
  });

  const { result } = await use("search_docs", { query: "report on pallets" }, "We need a pallet");
  expect(result).toHaveLength(10);
  expect(result[0].path).toBe("/functions/warehouse/restock.md");
  expect(beside()).toContain("warehouse.restock({ pallets?: integer /* max 9 */ })");
  expect(model.requests[0].tools).toHaveLength(4);
  expect(await read(result[0].path)).toContain("| `pallets` | integer | no | max 9 |");

  const last = /^Page 1 of (\d+)/.exec(await read("/functions/INDEX.md"))[1];
  expect(await read(`/functions/INDEX.md?page=${last}`)).toContain("`warehouse.restock`");

  const restock = (pallets) =>
    use("call_function", { name: "warehouse.restock", arguments: { pallets } });
  expect(await restock(3)).toMatchObject({ status: "success", result: "3 ordered" });
  expect(await restock(10)).toMatchObject({ status: "error", code: "invalid_arguments" });
});

it("lists, finds and reads scenarios", async () => {
  const files = {
    "/manifest.json": JSON.stringify({ scenarios: [{ file: "damage.md", name: "Damaged goods" }] }),
    "/damage.md": "# Damage\n\nAsk for a photo, then refund.",
  };
  const site = createServer((request, response) => response.end(files[request.url]));
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void site.close());
  const { client, model, use, read, beside } = setUp();
  const remove = client.addScenarios(`http://127.0.0.1:${site.address().port}/`);

  const { result } = await use("search_docs", { query: "photo" }, "My goods are damaged");
  expect(beside()).toContain("/scenarios/damage.md");
  expect(model.requests[0].system).toContain("`/scenarios/damage.md` Damaged goods");
  expect(await read(result[0].path)).toBe(files["/damage.md"]);
  expect(await read("/scenarios/INDEX.md")).toContain("Damaged goods");
  remove();
  expect(await use("read_docs", { path: result[0].path })).toMatchObject({ code: "no_such_page" });
});
