import { describe, expect, test } from "vitest";
import { z } from "zod";
import { approve, asked, calls, cardsOf, deferred, startScene } from "./scene.js";

const PROPOSED = { sku: "lamp", quantity: 1 };
const EDITED = { sku: "lamp", quantity: 3 };
const CODE = `return await rtcAgent.order(${JSON.stringify(PROPOSED)})`;

/** The same function in the page, called by a script, or on the server. */
function shop(place, { handler = () => "ok", code = CODE } = {}) {
  const state = { price: 10, bulkFee: 0, ran: [] };
  const order = {
    name: "order",
    description: "Orders",
    zodSchema: z.object({
      sku: z.string(),
      quantity: z
        .int()
        .min(1)
        .max(9)
        .refine(async (count) => count !== 7, "is unlucky"),
    }),
    confirm({ sku, quantity }) {
      if (sku === "sofa") throw new Error("Sofas are sold out.");
      return `Order for $${quantity * state.price + (quantity > 1 ? state.bulkFee : 0)}?`;
    },
    handler(params) {
      state.ran.push(params);
      return handler();
    },
  };
  const call = place === "a script" ? ["script", { code }] : ["order", PROPOSED];
  const tools = place === "the server" ? [order] : [];
  const scene = startScene([calls(call)], { client: { scripts: true }, tools });
  if (place !== "the server") scene.client.registerFunction("order", order.handler, order);
  const cardIn = (client) => cardsOf(client).map((card) => card.calls?.[0] ?? card)[0];
  const told = () => scene.results()[0].callsMade?.[0] ?? scene.results()[0];
  return { ...scene, state, cardIn, told, ended: scene.client.sendMessage("Order") };
}

describe.each(["the page", "a script", "the server"])("in %s", (place) => {
  test("the edit is what runs, what the card shows and what the model is told", async () => {
    const { client, state, cardIn, told, ended, otherDevice } = shop(place);
    const approval = await asked(client, { question: "Order for $10?" });
    expect(approval.parameters.properties.quantity).toMatchObject({ maximum: 9 });
    const edit = { ...EDITED };
    client.approveFunction(approval.invocationId, { arguments: edit });
    edit.quantity = 8;
    await ended;
    expect(state.ran).toEqual([EDITED]);
    expect(told().edited).toContain("the user changed quantity from 1 to 3.");
    for (const viewer of [client, await otherDevice()])
      expect(cardIn(viewer)).toMatchObject({ arguments: EDITED, proposed: PROPOSED });
  });

  test("the same arguments in another order are no edit", async () => {
    const { client, cardIn, told, ended } = shop(place);
    await approve(client, {}, { arguments: { quantity: 1, sku: "lamp" } });
    await ended;
    expect([told().edited, cardIn(client).proposed]).toEqual([undefined, undefined]);
  });

  test("an edit that the schema rules out throws, and the call goes on waiting", async () => {
    const { client, state, ended } = shop(place);
    const approval = await asked(client);
    for (const [edit, error] of [
      [{ ...PROPOSED, quantity: 10 }, "quantity: must be at most 9"],
      [{ quantity: 2 }, "sku: is required"],
      [null, "must be an object"],
      [{ ...PROPOSED, sku: "x".repeat(300_000) }, "200000 characters at most"],
    ])
      expect(() => client.approveFunction(approval.invocationId, { arguments: edit })).toThrow(
        error,
      );
    expect(client.getSnapshot().approvals).toEqual([approval]);
    await approve(client);
    await ended;
    expect(state.ran).toEqual([PROPOSED]);
  });

  test("one that the function's own checks refuse is asked about again, with their reasons", async () => {
    const { client, state, ended } = shop(place);
    for (let round = 0; round < 3; round++) {
      await approve(client, {}, { arguments: { ...PROPOSED, quantity: 7 } });
      await asked(client, { problems: ["quantity: is unlucky"] });
      await approve(client, {}, { arguments: { ...PROPOSED, sku: "sofa" } });
      expect((await asked(client, { problems: ["Sofas are sold out."] })).changed).toBeUndefined();
    }
    await approve(client, {}, { arguments: EDITED });
    await ended;
    expect(state.ran).toEqual([EDITED]);
  });

  test("a program that insists on a refused edit gets an ending, and nothing runs", async () => {
    const { client, state, told, ended } = shop(place);
    client.on("function:awaiting-approval", ({ invocationId }) =>
      client.approveFunction(invocationId, { arguments: { ...PROPOSED, sku: "sofa" } }),
    );
    await ended;
    expect([state.ran, told().error]).toEqual([[], "Sofas are sold out."]);
  });

  test("an edit doesn't get past a question that has changed meanwhile", async () => {
    const { client, state, ended } = shop(place);
    await asked(client);
    state.price = 99;
    await approve(client, {}, { arguments: EDITED });
    const again = { question: "Order for $297?", arguments: EDITED, proposed: PROPOSED };
    await asked(client, { ...again, changed: true });
    expect(state.ran).toEqual([]);
    await approve(client);
    await ended;
    expect(state.ran).toEqual([EDITED]);
  });

  test("with confirm, an edit runs only under the question that was shown for it", async () => {
    const { client, state, told, ended } = shop(place);
    for (const quantity of [2, 4, 5, 6, 8, 9, 3]) {
      await approve(client, {}, { arguments: { ...PROPOSED, quantity }, confirm: true });
      const next = await asked(client, { question: `Order for $${quantity * 10}?` });
      expect([next.arguments.quantity, next.changed]).toEqual([quantity, undefined]);
    }
    state.price = 900;
    await approve(client, {}, { forScript: true });
    await asked(client, { question: "Order for $2700?", arguments: EDITED, changed: true });
    expect(state.ran).toEqual([]);
    await approve(client, {}, { arguments: EDITED, confirm: true });
    await ended;
    expect(state.ran).toEqual([EDITED]);
    expect(told().edited).toContain("quantity from 1 to 3");
  });

  test("an edit that is taken back runs as the model's call, under its own question", async () => {
    const { client, state, told, ended } = shop(place);
    await approve(client, {}, { arguments: EDITED, confirm: true });
    await approve(client, { question: "Order for $30?" }, { arguments: PROPOSED, confirm: true });
    expect((await asked(client, { question: "Order for $10?" })).proposed).toBeUndefined();
    await approve(client);
    await ended;
    expect([state.ran, told().edited]).toEqual([[PROPOSED], undefined]);
  });

  test("a change that only the edit's question shows is asked about too", async () => {
    const { client, state, ended } = shop(place);
    await approve(client, {}, { arguments: EDITED, confirm: true });
    await asked(client, { question: "Order for $30?" });
    state.bulkFee = 5;
    await approve(client);
    const { invocationId } = await asked(client, { question: "Order for $35?", changed: true });
    client.rejectFunction(invocationId);
    await ended;
    expect(state.ran).toEqual([]);
  });

  test("while it runs, and once it is stopped from elsewhere, its card has the edit", async () => {
    const work = deferred();
    const scene = shop(place, { handler: () => work.promise });
    const { client, cardIn } = scene;
    await approve(client, {}, { arguments: EDITED });
    const running = { status: "running", arguments: EDITED };
    await expect.poll(() => cardIn(client)).toMatchObject(running);
    const other = await scene.otherDevice();
    await expect.poll(() => cardIn(other), { timeout: 10_000 }).toMatchObject(running);
    await other.stop();
    expect(cardIn(other)).toMatchObject({ status: "unknown", arguments: EDITED });
    work.resolve();
    await scene.ended;
  });
});

test("with forScript an edit holds for one call, and the model hears of it among many", async () => {
  const code = `for (let i = 0; i < 250; i++) await rtcAgent.order(${JSON.stringify(PROPOSED)})`;
  const { client, state, results, ended } = shop("a script", { code });
  for (let count = 0; count < 12; count++) await approve(client);
  await approve(client, {}, { arguments: EDITED, forScript: true });
  await ended;
  expect(state.ran.map(({ quantity }) => quantity).join("")).toBe(
    `${"1".repeat(12)}3${"1".repeat(237)}`,
  );
  expect(results()[0].callsMade.filter(({ edited }) => edited)).toMatchObject([
    { arguments: EDITED },
  ]);
});

test("callFunction's outcome has the edit", async () => {
  const { client, define } = startScene([]);
  define("echo", { requiresApproval: true }, (params) => params);
  const outcome = client.callFunction("echo", PROPOSED);
  await approve(client, {}, { arguments: EDITED });
  expect(await outcome).toEqual({ status: "success", result: EDITED, arguments: EDITED });
});
