import { ModelError } from "pagehand/server";
import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { deferred } from "../client/scene.js";
import { expectWellFormed, resultsOf, textOf } from "../context/requests.js";
import { describeStores } from "../server/stores.js";
import { hanging, shown, startChat } from "./start-chat.js";

const failing = (code) => (request) => {
  request.onText("Half an");
  throw new ModelError(code, "No.");
};

describeStores((create) => {
  const start = async (options = {}) =>
    startChat({ database: (await create()).database, ...options });

  test("the answer is written again from the same request, and no call is repeated", async () => {
    const { client, model, ran, stored } = await start();
    const first = await client.sendMessage("pay:1 look:2");
    const second = await client.regenerate();

    expect(second).toMatchObject({ id: first.id, status: "DONE", content: "Answer 2." });
    expect(second.parts.slice(0, 2)).toMatchObject([
      { call: { invocationId: first.parts[0].call.invocationId, status: "success" } },
      { call: { functionName: "look", status: "success" } },
    ]);
    expect(ran).toEqual(["pay:1", "look:2"]);
    for (const key of ["system", "tools", "messages"])
      expect(model.requests[2][key]).toEqual(model.requests[1][key]);
    expect(await stored()).toEqual(["pay:1 look:2", "Answer 2."]);

    await client.sendMessage("Thanks");
    expect(textOf(model.requests.at(-1))).toContain("Answer 2.");
    expect(textOf(model.requests.at(-1))).not.toContain("Answer 1.");
  });

  test("an answer that the conversation has gone on from stays, and the page catches up", async () => {
    const { client, otherDevice } = await start();
    await client.sendMessage("One");
    await (await otherDevice()).sendMessage("Two");
    await expect(client.regenerate()).rejects.toMatchObject({ code: "nothing_to_regenerate" });
    await expect.poll(() => shown(client)).toEqual(["One", "Answer 1.", "Two", "Answer 2."]);
  });

  test("two devices that ask at once get one new answer", async () => {
    const { client, otherDevice, model } = await start();
    await client.sendMessage("One");
    const other = await otherDevice();
    const answers = await Promise.all([client.regenerate(), other.regenerate()]);
    expect(answers).toMatchObject([{ content: "Answer 2." }, { content: "Answer 2." }]);
    expect(model.requests).toHaveLength(2);
  });
});

test("calls that the model tries again are refused, in the page and on the server, and leave no trace", async () => {
  const refunds = [];
  const refund = { name: "refund", description: "Refunds", handler: () => refunds.push(1) };
  const { client, model, next, ran } = startChat({ tools: [refund] });
  await client.sendMessage("pay:1");
  next.push({ text: "Paying again.", ...call("pay", { id: 1 }) }, call("refund"));

  expect(await client.regenerate()).toMatchObject({ content: "Answer 2.", parts: { length: 2 } });
  expect([ran, refunds]).toEqual([["pay:1"], []]);
  expectWellFormed(model.requests.at(-1));
  expect(resultsOf(model.requests.at(-1)).map(({ status }) => status)).toEqual([
    "success",
    "error",
    "error",
  ]);
  await client.sendMessage("Thanks");
  expect(resultsOf(model.requests.at(-1))).toHaveLength(1);
});

test.each([
  ["regenerate_needs_calls", Array(3).fill(call("pay", { id: 1 }))],
  ["model_rejected", [failing("rejected")]],
  ["model_unavailable", [failing("unavailable")]],
  ["model_filtered", [{ text: "Half an", finish: "filtered" }]],
])(
  "after %s the old answer, its results and its feedback are as they were",
  async (code, steps) => {
    const { client, model, next, ran, stored } = startChat({ limits: { modelRetries: 0 } });
    const { id } = await client.sendMessage("pay:1");
    await client.sendFeedback(id, { rating: "down" });
    const before = client.getSnapshot().messages;
    next.push(...steps);

    await expect(client.regenerate()).rejects.toMatchObject({ code });
    expect(client.getSnapshot()).toMatchObject({
      messages: before,
      status: "idle",
      error: { code },
    });
    expect(await stored()).toEqual(["pay:1", "Answer 1."]);

    expect(await client.retry()).toMatchObject({ content: "Answer 2." });
    expect(resultsOf(model.requests.at(-1))).toMatchObject([{ result: "pay 1 is done" }]);
    expect([ran, client.getSnapshot().error]).toEqual([["pay:1"], undefined]);
  },
);

test("a stop brings the old answer back, for listeners too", async () => {
  const { client, next, otherDevice, stored } = startChat();
  await client.sendMessage("One");
  const other = await otherDevice();
  let streamed = "Answer 1.";
  other.on("message:chunk", ({ content }) => (streamed += content));
  other.on("message:reset", ({ content }) => (streamed = content));
  next.push(hanging);

  const regenerating = other.regenerate();
  await expect.poll(() => streamed).toBe("Half an");
  expect(other.getSnapshot().status).toBe("working");
  await other.stop();
  expect(await regenerating).toMatchObject({ status: "DONE", content: "Answer 1." });
  expect([streamed, await stored()]).toEqual(["Answer 1.", ["One", "Answer 1."]]);
});

test("a request that a stop overtook starts nothing", async () => {
  const { client, model, network, stored } = startChat();
  await client.sendMessage("One");
  const held = deferred();
  network.intercept = ({ path }, forward) => {
    if (path !== "/turn") return undefined;
    held.resolve(forward);
    return new Promise(() => {});
  };
  const regenerating = client.regenerate();
  const arrive = await held.promise;
  await client.stop();
  await (await arrive()).text();

  expect(await regenerating).toMatchObject({ status: "DONE", content: "Answer 1." });
  expect([model.requests.length, await stored()]).toEqual([1, ["One", "Answer 1."]]);
});

test("a request whose response was lost is sent again, and gives one new answer", async () => {
  const { client, model, network } = startChat();
  await client.sendMessage("One");
  network.intercept = async (_, forward) => {
    network.intercept = () => undefined;
    await (await forward()).text();
    throw new TypeError("The connection was lost");
  };
  expect(await client.regenerate()).toMatchObject({ content: "Answer 2." });
  expect(model.requests).toHaveLength(2);
});

test("a stopped answer is finished, and a cut one loses its mark", async () => {
  const { client, next } = startChat();
  next.push(hanging, { text: "Too lo", finish: "length" });
  client.on("warning", () => {});
  void client.sendMessage("One");
  await expect.poll(() => shown(client)[1]).toBe("Half an");
  void client.stop();
  expect(await client.regenerate()).toMatchObject({
    status: "DONE",
    content: "Too lo",
    truncated: true,
  });
  expect((await client.regenerate()).truncated).toBeUndefined();
});

test("only a finished answer can be written again", async () => {
  const { client, next } = startChat();
  const isRefused = () =>
    expect(client.regenerate()).rejects.toMatchObject({ code: "nothing_to_regenerate" });
  await isRefused();
  next.push(failing("rejected"), hanging);
  await client.sendMessage("One").catch(() => {});
  await isRefused();
  void client.sendMessage("Two");
  await isRefused();
});

test("a message that is sent meanwhile follows the new answer", async () => {
  const { client, stored } = startChat();
  await client.sendMessage("One");
  await Promise.all([client.regenerate(), client.sendMessage("Two")]);
  expect(await stored()).toEqual(["One", "Answer 2.", "Two", "Answer 3."]);
});

test("it counts against the rate limit, and a refusal leaves the answer", async () => {
  const { client } = startChat({ limits: { turnsPerMinute: 1 } });
  await client.sendMessage("One");
  // The count is by the clock's minute, so one try may fall in the next.
  let refusal = null;
  for (let tries = 0; tries < 2 && !refusal; tries++)
    await client.regenerate().catch((error) => (refusal = error));
  expect(refusal).toMatchObject({ statusCode: 429 });
  expect(client.getSnapshot().messages[1]).toMatchObject({
    status: "DONE",
    content: expect.stringMatching(/^Answer/),
  });
});

test("it works after the turn's catalog has been dropped", async () => {
  const { client, define, model } = startChat({ limits: { catalogsPerOwner: 1 } });
  const { conversationId } = await client.sendMessage("pay:1");
  client.newConversation();
  define("other");
  await client.sendMessage("Hello");
  await client.openConversation(conversationId);
  expect(await client.regenerate()).toMatchObject({ content: "Answer 3." });
  expect(model.requests.at(-1).tools.map(({ name }) => name)).toContain("pay");
});

test("the log has one ending for the turn, and says why a regeneration failed", async () => {
  const lines = [];
  const logger = { info: (fields, message) => lines.push([message, fields.code]) };
  const { client, next } = startChat({ logger: { ...logger, warn() {}, error() {} } });
  await client.sendMessage("One");
  next.push(failing("rejected"));
  await client.regenerate().catch(() => {});
  expect(lines.filter(([message]) => message.endsWith(" ended"))).toEqual([
    ["turn ended", undefined],
    ["regeneration ended", "model_rejected"],
  ]);
});
