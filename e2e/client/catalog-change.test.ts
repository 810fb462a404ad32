import fc from "fast-check";
import { defineRegistry } from "pagehand";
import { expect, it } from "vitest";
import { connect, opening, PING, pageWith } from "../server/api.js";
import { describeStores } from "../server/stores.js";
import { startScene } from "./scene.js";

const parameters = { type: "object", properties: { id: { type: "string", description: "Which" } } };

/** A page with many functions, whose first turn has uploaded them. */
async function startLargePage(count, server = {}) {
  const registry = defineRegistry({ name: "Archive" });
  const group = registry.createGroup({ name: "record", description: "The archive's records" });
  const register = (index, description = `Shows record ${index}. ${"It is old. ".repeat(20)}`) =>
    group.register({ name: `show${index}`, description, parameters, handler: () => index });
  for (let index = 0; index < count; index++) register(index);
  const scene = startScene([], { client: { registry }, ...server });

  /** The requests of one more turn. */
  async function send() {
    scene.network.requests.length = 0;
    await scene.client.sendMessage("Hello");
    return scene.network.requests.filter(({ path }) => path === "/turn").map(({ body }) => body);
  }
  const [first] = await send();
  return { ...scene, group, register, send, first };
}

it("uploads only the one of 2,000 descriptions that changed, and the model reads it", async () => {
  const { register, send, first, client, model } = await startLargePage(2_000);
  register(1_234, "Feeds the zebra.");
  const requests = await send();
  expect(JSON.stringify(first).length).toBeGreaterThan(700_000);
  expect(JSON.stringify(requests).length).toBeLessThan(2_000);

  await client.sendMessage("Feed the zebra");
  expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toContain("Feeds the zebra.");
});

describeStores((create) => {
  it("stores after any changes just what a whole upload would", async () => {
    const { database, query } = await create();
    const limits = { turnsPerMinute: 1_000 };
    const { register, group, send, client, server } = await startLargePage(100, {
      database,
      limits,
    });
    const change = fc.tuple(fc.nat(120), fc.option(fc.string()));
    for (const changes of fc.sample(fc.array(change), { seed: 1, numRuns: 10 })) {
      for (const [index, description] of changes) {
        group.unregister(`show${index}`);
        if (description !== null) register(index, description);
      }
      const [{ page }] = await send();
      expect(page.catalog).toBeUndefined();

      const whole = { journal: "", catalogKey: page.catalogKey, catalog: client.getCatalog() };
      await connect(server).turn(opening("Hello", whole));
      const keys = await query(
        `select hash from pagehand_catalog_keys where key = '${page.catalogKey}'`,
      );
      expect(keys.length).toBeGreaterThan(1);
      expect(new Set(keys.map(({ hash }) => hash)).size).toBe(1);
    }
  });

  it("uploads the whole catalog if the server has dropped the last one", async () => {
    const { database, query } = await create();
    const { register, send } = await startLargePage(100, { database });
    await query("delete from pagehand_catalog_keys");
    register(7, "Feeds the zebra.");
    const [change, whole, ...more] = await send();
    expect(change.page.catalogChange.functions).toHaveLength(3);
    expect([whole.page.catalog.functions.length, more]).toEqual([100, []]);
  });
});

it("refuses a range that is past its base or taken twice, and another user's base", async () => {
  const { server } = startScene([]);
  const [ann, bob] = [connect(server), connect(server)];
  await ann.turn(opening("Hello", pageWith([PING], "first")));
  const changed = (...functions) =>
    opening("Hello", {
      journal: "",
      catalogKey: "next",
      catalogChange: { base: "first", functions },
    });

  expect((await ann.turn(changed([0, 1e15]))).error.message).toContain("names entry 1,");
  expect((await ann.turn(changed([0, 1], [0, 1]))).error.message).toContain("names entry 0,");
  expect((await bob.turn(changed([0, 1]))).error.code).toBe("catalog_missing");
  expect((await ann.turn(changed([0, 1]))).status).toBe(200);
});
