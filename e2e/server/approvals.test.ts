import { scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { startAgent } from "./agents.js";
import { connect, opening } from "./api.js";

/** A turn that waits for the approval of `count` orders, whose question names the cart's total. */
async function waitForOrders({ count = 1, limits = {} } = {}) {
  const shop = { total: () => 10, ordered: [] };
  const order = {
    name: "order",
    description: "Orders the cart",
    confirm: async () => `Order for $${await shop.total()}?`,
    handler: (_params, _progress, { invocationId }) => shop.ordered.push(invocationId),
  };
  const model = scriptedModel([{ calls: Array(count).fill({ name: "order" }) }, "Done."]);
  const user = connect(startAgent({ model, tools: [order], limits }));
  const start = opening();
  const ids = (await user.turn(start)).turn.steps[0].calls.map(({ id }) => id);
  const send = async (body) => (await user.turn({ ...start.ids, ...body })).turn;
  const approve = (round) =>
    send({
      answers: Object.fromEntries(ids.map((id) => [id, { round, value: { approved: true } }])),
    });
  return { shop, model, ids, send, approve };
}

test("a tool whose question has changed waits for an answer to the new one", async () => {
  const { shop, ids, approve } = await waitForOrders();
  shop.total = () => 334;
  const asked = await approve(0);
  expect(asked.steps[0].calls[0]).toMatchObject({
    state: "awaiting-approval",
    approval: { question: "Order for $334?", round: 1 },
  });
  expect((await approve(0)).revision).toBe(asked.revision);
  expect(shop.ordered).toEqual([]);
  expect((await approve(1)).status).toBe("DONE");
  expect(shop.ordered).toEqual(ids);
});

test("an approved call doesn't overtake one that is asked about again", async () => {
  const { shop, ids, approve } = await waitForOrders({ count: 2 });
  const totals = [334, 334];
  shop.total = () => (shop.ordered.length > 0 ? 10 : (totals.shift() ?? 334));
  const { steps } = await approve(0);
  expect(steps[0].calls.map(({ state }) => state)).toEqual(["awaiting-approval", "pending"]);
  await approve(1);
  expect(shop.ordered).toEqual(ids);
});

test("a page that knows no rounds can't approve the new question, and its turn goes on", async () => {
  const { shop, model, ids, send } = await waitForOrders();
  shop.total = () => 334;
  await send({ approved: ids });
  expect((await send({ approved: ids })).status).toBe("DONE");
  expect(model.requests[1].results[0].code).toBe("approval_outdated");
  expect(shop.ordered).toEqual([]);
});

test("a question that is never the same twice ends its call", async () => {
  const { shop, model, approve } = await waitForOrders();
  let total = 10;
  shop.total = () => ++total;
  for (let round = 0; round < 5; round++) await approve(round);
  expect(model.requests[1].results[0].code).toBe("approval_outdated");
  expect(shop.ordered).toEqual([]);
});

test("a question that hangs after the approval ends its call", async () => {
  const { shop, model, approve } = await waitForOrders({ limits: { handlerMs: 500 } });
  shop.total = () => new Promise(() => {});
  await approve(0);
  expect(model.requests[1].results[0].code).toBe("timeout");
  expect(shop.ordered).toEqual([]);
});
