import { expect, test } from "vitest";
import { approve, asked, calls, startScene } from "./scene.js";

function shop(steps, options = {}) {
  const scene = startScene(steps, options);
  const cart = { total: 10, charged: [] };
  const confirm = async () => `Order for $${cart.total}?`;
  scene.define("order", { confirm }, () => cart.charged.push(cart.total));
  scene.define("addLamp", { requiresApproval: true }, () => (cart.total += 324));
  return { ...scene, cart };
}

test.each([
  ["a turn", [calls("order")], (client) => client.sendMessage("Order")],
  [
    "a script",
    [calls(["script", { code: "await rtcAgent.order({})" }])],
    (client) => client.sendMessage("Order"),
  ],
  ["callFunction", [], (client) => client.callFunction("order")],
])(
  "in %s, a question that has changed by the time of the answer is asked again",
  async (_, steps, start) => {
    const { client, cart } = shop(steps, { client: { scripts: true } });
    const ended = start(client);
    const first = await asked(client, { question: "Order for $10?" });
    expect(first.changed).toBeUndefined();
    cart.total = 334;
    client.approveFunction(first.invocationId);
    await asked(client, { question: "Order for $334?", changed: true });
    expect(cart.charged).toEqual([]);
    await approve(client);
    await ended;
    expect(cart.charged).toEqual([334]);
  },
);

test("so is one that changes after the answer, while the server is asked about the turn", async () => {
  const { client, cart, network, results } = shop([calls("order")]);
  const ended = client.sendMessage("Order");
  const { invocationId } = await asked(client);
  network.intercept = ({ body }) => {
    if (body.progress?.calls[invocationId]?.state === "running") cart.total = 334;
  };
  client.approveFunction(invocationId);
  await asked(client, { question: "Order for $334?" });
  client.rejectFunction(invocationId);
  await ended;
  expect([cart.charged, results()]).toMatchObject([[], [{ code: "declined" }]]);
});

test.each([
  ["answered", true],
  ["still open", false],
])("so is one that an earlier call of the step outdates, when it is %s", async (_, isAnswered) => {
  const { client, cart } = shop([calls("addLamp", "order")]);
  const ended = client.sendMessage("Order");
  await expect.poll(() => client.getSnapshot().approvals).toHaveLength(2);
  const [lamp, order] = client.getSnapshot().approvals;
  if (isAnswered) client.approveFunction(order.invocationId);
  client.approveFunction(lamp.invocationId);
  await asked(client, { question: "Order for $334?", changed: true });
  expect(cart.charged).toEqual([]);
  await approve(client);
  await ended;
  expect(cart.charged).toEqual([334]);
});

test("so is a function whose description has changed, even if the answer was for the whole script", async () => {
  const code = "await rtcAgent.cancel({}); await rtcAgent.cancel({}); await rtcAgent.cancel({})";
  const { client, define } = startScene([calls(["script", { code }])], {
    client: { scripts: true },
  });
  const cancelled = [];
  const show = (order) =>
    define("cancel", { description: `Cancels order ${order}`, requiresApproval: true }, () => {
      if (cancelled.push(order) === 2) show(9);
    });
  show(7);
  const ended = client.sendMessage("Cancel it");
  await asked(client, { description: "Cancels order 7" });
  show(8);
  await approve(client, {}, { forScript: true });
  await approve(client, { description: "Cancels order 8", changed: true }, { forScript: true });
  const last = await asked(client, { description: "Cancels order 9" });
  client.rejectFunction(last.invocationId);
  await ended;
  expect(cancelled).toEqual([8, 8]);
});

test("so is a server tool's", async () => {
  const cart = { total: 10, charged: [] };
  const order = {
    name: "order",
    description: "Orders",
    confirm: () => `Order for $${cart.total}?`,
    handler: () => cart.charged.push(cart.total),
  };
  const { client } = startScene([calls("order")], { tools: [order] });
  const ended = client.sendMessage("Order");
  await asked(client, { question: "Order for $10?" });
  cart.total = 334;
  await approve(client);
  await asked(client, { question: "Order for $334?", changed: true });
  expect(cart.charged).toEqual([]);
  await approve(client);
  await ended;
  expect(cart.charged).toEqual([334]);
});
