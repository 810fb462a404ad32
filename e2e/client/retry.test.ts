import { AgentError } from "pagehand";
import { expect, test } from "vitest";
import { calls, cardsOf, startScene } from "./scene.js";

/** A model step that writes a little and fails, the first `times` that it is asked. */
function failing(times) {
  let failures = 0;
  return ({ onText }) => {
    if (failures++ >= times) return "It is in your cart.";
    onText("It is i");
    throw new AgentError({ type: "model_error", code: "model_unavailable", message: "Down." });
  };
}

const refusal = (status, headers = {}) => new Response("Refused", { status, headers });
const hasResults = ({ body }) => Object.keys(body?.results ?? {}).length > 0;

test("retry() goes on from the last step, and repeats neither the message nor a call", async () => {
  const { client, define, ran, model } = startScene([calls("addMug"), failing(2)]);
  define("addMug");
  let streamed = "";
  client.on("message:chunk", ({ content }) => (streamed += content));
  client.on("message:reset", ({ content }) => (streamed = content));

  await expect(client.sendMessage("Add a mug")).rejects.toMatchObject({
    code: "model_unavailable",
  });
  await expect(client.retry()).rejects.toMatchObject({ code: "model_unavailable" });
  const [answer, second] = await Promise.allSettled([client.retry(), client.retry()]);

  expect(answer.value).toMatchObject({ status: "DONE", content: "It is in your cart." });
  expect(second.reason).toMatchObject({ code: "nothing_to_retry" });
  expect([ran, streamed]).toEqual([["addMug"], "It is in your cart."]);
  expect(model.requests.at(-1).messages.map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "tool",
  ]);
  expect(client.getSnapshot()).toMatchObject({ error: undefined, messages: { length: 2 } });
  expect(cardsOf(client)).toMatchObject([{ status: "success" }]);
});

test("another device can continue a failed turn", async () => {
  const scene = startScene([calls("addMug"), failing(1)]);
  scene.define("addMug");
  await scene.client.sendMessage("Add a mug").catch(() => {});
  const other = await scene.otherDevice();
  expect(await other.retry()).toMatchObject({ content: "It is in your cart." });
  // This one still shows the failure, and catches up without starting anything.
  expect(await scene.client.retry()).toMatchObject({ content: "It is in your cart." });
  expect([scene.ran, scene.model.requests.length]).toEqual([["addMug"], 3]);
});

test("a message counts as unsent only if the server never took it", async () => {
  const { client, define, ran, network, results } = startScene([calls("pay")]);
  define("pay", {}, () => "x".repeat(40_000));
  network.intercept = () => refusal(413);
  await expect(client.sendMessage("Pay")).rejects.toMatchObject({ statusCode: 413 });
  expect(client.getSnapshot().messages).toMatchObject([{ unsent: true }, { status: "ERROR" }]);

  network.intercept = ({ body }) =>
    JSON.stringify(body ?? {}).length > 5_000 ? refusal(413) : undefined;
  await expect(client.retry()).rejects.toMatchObject({ statusCode: 413 });
  const { messages, conversationId } = client.getSnapshot();
  expect(messages[0].unsent).toBeUndefined();
  const stored = await client.getMessages(conversationId);
  expect(stored[1]).toMatchObject({ status: "ERROR", parts: [{ call: { status: "success" } }] });

  expect(await client.retry()).toMatchObject({ status: "DONE" });
  expect([ran, results()]).toMatchObject([
    ["pay"],
    [{ status: "success", note: expect.any(String) }],
  ]);
});

test("a result that the server refused to hear goes with the next try", async () => {
  const { client, define, ran, network, results } = startScene([calls("pay")]);
  define("pay");
  network.intercept = (request) => (hasResults(request) ? refusal(403) : undefined);
  await expect(client.sendMessage("Pay")).rejects.toMatchObject({ statusCode: 403 });
  network.intercept = () => undefined;
  expect(await client.retry()).toMatchObject({ status: "DONE" });
  expect([ran, results()]).toEqual([["pay"], [{ status: "success", result: "ok" }]]);
});

test("a deleted conversation's calls aren't repeated, and a message that it never got is sent anew", async () => {
  const scene = startScene([calls("pay")]);
  const { client, define, ran } = scene;
  const remove = async () =>
    (await scene.otherDevice()).deleteConversation(client.getSnapshot().conversationId);
  define("pay", {}, () => (ran.length === 1 ? remove() : "ok"));
  await expect(client.sendMessage("Pay")).rejects.toMatchObject({ code: "conversation_not_found" });
  await expect(client.retry()).rejects.toMatchObject({ code: "nothing_to_retry" });
  expect(ran).toEqual(["pay"]);

  await client.sendMessage("Pay");
  await remove();
  await expect(client.sendMessage("Again")).rejects.toMatchObject({ statusCode: 404 });
  expect(await client.retry()).toMatchObject({ status: "DONE" });
  expect(await client.getConversations()).toMatchObject([{ title: "Again" }]);
});

test("a short rate limit in mid-turn is shown and waited out, and a long one ends the turn", async () => {
  const { client, define, ran, network } = startScene([calls("one"), calls("two"), calls("three")]);
  for (const name of ["one", "two", "three"]) define(name);
  const notices = new Set();
  client.subscribe(() => notices.add(client.getSnapshot().notice));
  const waits = ["1", undefined, "30000"];
  network.intercept = (request) => {
    const wait = request.path === "/turn" && hasResults(request) ? waits.shift() : undefined;
    return wait && refusal(429, { "retry-after": wait });
  };
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ retryAfter: 30_000 });
  expect([ran, [...notices], client.getSnapshot().notice]).toEqual([
    ["one", "two"],
    [undefined, "busy"],
    undefined,
  ]);
  expect(cardsOf(client)).toMatchObject([{ status: "success" }, { status: "success" }]);
});

test("after a retry of the first step, the model still has the user's own time and language", async () => {
  const { client, model } = startScene([failing(1)]);
  await expect(client.sendMessage("What is due today?")).rejects.toThrow("Down.");
  await client.retry();
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  expect(model.requests.at(-1).messages[0].context).toContain(`(${timeZone}). Browser language:`);
});
