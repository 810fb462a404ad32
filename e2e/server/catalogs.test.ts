import { ModelError } from "pagehand/server";
import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { startAgent } from "./agents.js";
import { answering, answerOf, connect, opening, PING, pageWith } from "./api.js";
import { countRows, describeStores } from "./stores.js";

const DAY = 86_400_000;

/** Calls the page's function and then the server's tool, and repeats what came of the latter. */
const agentOptions = () => ({
  tools: [{ name: "stock", description: "Stock.", handler: () => "in stock" }],
  model: scriptedModel(
    ({ step, results }) =>
      [call("ping"), call("stock")][step] ?? results[0].result ?? results[0].code,
  ),
});

const pageSaying = (description, key = description) => pageWith([{ ...PING, description }], key);

describeStores((create) => {
  /** A turn waits while `disturb` runs. A server that has cached nothing then finishes it. */
  async function finishAfter(disturb) {
    const { database, query } = await create();
    const user = connect(
      startAgent({ database, ...agentOptions(), limits: { catalogsPerOwner: 2 } }),
    );
    const start = opening("Hi", pageSaying("first", "page"));
    await user.turn(start);
    await disturb({ user, database, query });

    const options = agentOptions();
    const { turn } = await user.via(startAgent({ database, ...options })).turn(answering(start));
    expect(answerOf(turn)).toBe("in stock");
    expect(options.model.requests[0].tools).toContainEqual(
      expect.objectContaining({ name: "ping", description: "first" }),
    );
    return { user, query };
  }

  test("a turn keeps its catalogs while its owner uploads others, and no longer", async () => {
    async function upload({ user }, names = ["a", "b", "c", "d"]) {
      for (const name of names) await user.stop(opening("Hi", pageSaying(name)));
    }
    const { user, query } = await finishAfter(upload);
    await upload({ user }, ["e", "f"]);
    expect(await countRows(query)).toMatchObject({ catalogs: 2, catalog_keys: 2 });
  });

  test("a turn keeps its catalog when another is sent under the same key", () =>
    finishAfter(({ user }) => user.stop(opening("Hi", pageSaying("second", "page")))));

  test("a turn keeps its catalogs however long they have gone unused", () =>
    finishAfter(async ({ database, query }) => {
      await connect(startAgent({ database })).stop(opening("Hi", pageSaying("unused")));
      await query(`update pagehand_catalog_keys set used_at = ${Date.now() - 31 * DAY}`);
      startAgent({ database, limits: { leaseMs: 400 } });
      await expect.poll(async () => (await countRows(query)).catalogs).toBeLessThan(3);
    }));

  test("a failed turn whose catalogs were dropped is retried with today's", async () => {
    const { database } = await create();
    const model = scriptedModel([
      call("ping"),
      () => Promise.reject(new ModelError("unavailable", "Away")),
    ]);
    const limits = { catalogsPerOwner: 2, modelRetries: 0 };
    const user = connect(startAgent({ database, ...agentOptions(), model, limits }));
    const start = opening("Hi", pageSaying("first"));
    await user.turn(start);
    const failed = (await user.turn(answering(start))).turn;
    const withoutTools = user.via(startAgent({ database, limits }));
    for (const name of ["a", "b"]) await withoutTools.stop(opening("Hi", pageSaying(name)));

    const retry = { ...start.ids, retry: failed.revision, page: pageSaying("b") };
    const { turn } = await user.via(startAgent({ database, ...agentOptions() })).turn(retry);
    expect([failed.status, answerOf(turn)]).toEqual(["ERROR", "in stock"]);
  });

  test("server tools keep working for a page whose description changes at every step", async () => {
    const { database } = await create();
    const user = connect(startAgent({ database, ...agentOptions() }));
    const answers = new Set();
    // At three uploads a turn, the server's own catalog becomes the oldest of 50 within the 17th.
    for (let count = 0; count < 18; count++) {
      const start = opening("Hi", pageSaying(`before-${count}`));
      await user.turn(start);
      await user.turn({ ...start.ids, page: pageSaying(`during-${count}`) });
      const { turn } = await user.turn({ ...answering(start), page: pageSaying(`after-${count}`) });
      answers.add(answerOf(turn));
    }
    expect([...answers]).toEqual(["in stock"]);
  });
});
