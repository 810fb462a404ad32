import { randomUUID } from "node:crypto";
import { SignJWT } from "jose";
import { call } from "pagehand/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectAgo, NO_PARAMETERS, pauseTurn, submit } from "./ago-client.js";
import { authenticate, startServer } from "./start-server.js";

const object = (properties) => ({ type: "object", properties });
const nested = (levels) => object(levels > 1 ? { a: nested(levels - 1) } : {});
const wide = (characters) => object({ a: { const: "x".repeat(characters) } });
const many = (count, parameters) =>
  Array.from({ length: count }, (_, index) => [`f${index}`, parameters]);

/** Every route that takes an id, by name. */
function routesOn(client, { paused, callIds }) {
  return Object.entries({
    send: () => client.sendMessage("Mine", { conversationId: paused.conversationId }),
    submit: () => submit(client, callIds[0], "forged"),
    continue: () => client.continueMessage(paused.id),
    stop: () => client.stopMessage(paused.id),
    feedback: () => client.submitFeedback(paused.id, "negative"),
    read: () => client.getConversation(paused.conversationId),
  });
}

describe("AGO's SDK gets a 400 for", () => {
  test.each([
    ["a name with a space", [["get time", object({})]], /"get time"/],
    ["a dotted name", [["order.create", object({})]], /"order.create"/],
    ["a name of 51 characters", [["n".repeat(51), object({})]], /1 to 50/],
    ["a bad property name", [["f", object({ "a b": {} })]], /"f".*"a b"/],
    ["$ref", [["f", object({ a: { $ref: "#" } })]], /"f".*"\$ref" at parameters.properties.a/],
    ["11 levels", [["f", nested(11)]], /"f".*10 levels/],
    ["a schema over 50,000 characters", [["f", wide(50_000)]], /"f".*50,000/],
    ["31 functions", many(31, object({})), /^31 functions/],
    ["over 100,000 characters in all", many(3, wide(40_000)), /^3 functions with 120\d{3} char/],
  ])("%s, on send and on continue", async (_, functions, message) => {
    const server = await startServer([call("save")]);
    const widgetId = randomUUID();
    const { paused, callIds } = await pauseTurn(server, { widgetId });
    const { client } = connectAgo(server, { widgetId });
    await submit(client, callIds[0], "saved");
    for (const [name, parameters] of functions)
      client.registerFunction(name, () => {}, { description: "Does it", parameters });

    const refusal = {
      statusCode: 400,
      type: "invalid_request_error",
      message: expect.stringMatching(message),
    };
    await expect(client.sendMessage("Hi")).rejects.toMatchObject(refusal);
    await expect(client.continueMessage(paused.id)).rejects.toMatchObject(refusal);
    expect(server.model.requests).toHaveLength(1);
  });

  test.each([
    ["an empty attachment", { files: [new File([], "a.txt")] }, /"a.txt" is empty/],
    ["placeholder mode", { clientFunctionsMode: "placeholder" }, /placeholder/],
    ["a hidden first message", { hidden: true }, /hidden/],
  ])("%s", async (_, options, message) => {
    const { client } = connectAgo(await startServer([]));
    client.registerFunction("save", () => {}, NO_PARAMETERS);
    await expect(client.sendMessage("Hi", options)).rejects.toMatchObject({
      statusCode: 400,
      message: expect.stringMatching(message),
    });
  });
});

test("declarations at the limits are accepted, and long descriptions shortened", async () => {
  const server = await startServer(["Fine."]);
  const { client } = connectAgo(server);
  const description = "d".repeat(25_000);
  const declared = [
    ["navigateToPage", object({ page: { enum: [] } })],
    ["deep", nested(10)],
    ...many(28, object({ a: { enum: [""] } })),
  ];
  for (const [name, parameters] of declared)
    client.registerFunction(name, () => {}, { description, parameters, extra: 1 });
  await client.sendMessage("Hi");
  const [navigate, deep] = server.model.requests[0].tools;
  expect([navigate.description.length, deep.description.length]).toEqual([20_000, 1_000]);
});

describe("ownership", () => {
  const widgetId = randomUUID();
  test.each([
    ["another visitor", {}, {}, {}],
    [
      "another user of the same browser",
      { authenticate },
      { userJwt: "ann", widgetId },
      { userJwt: "bob", widgetId },
    ],
    [
      "a visitor who claims the user's email",
      { authenticate, allowAnonymous: true },
      { userJwt: "ann", userEmail: "ann", widgetId },
      { userEmail: "ann", widgetId },
    ],
  ])("%s gets 404 on every route, and changes nothing", async (_, options, owner, stranger) => {
    const server = await startServer([call("save"), "Saved."], options);
    const turn = await pauseTurn(server, owner);
    const { client } = connectAgo(server, stranger);

    for (const [route, request] of routesOn(client, turn))
      await expect(request(), route).rejects.toMatchObject({ statusCode: 404 });
    expect(await client.getConversations()).toMatchObject({ data: [], total: 0 });

    await turn.client.approveFunction(turn.callIds[0]);
    await expect.poll(() => turn.answers).toMatchObject([{ content: "Saved." }]);
    expect(server.model.requests[1].results).toMatchObject([{ result: "saved" }]);
  });

  test("a call that was never made is not found", async () => {
    const { client, paused } = await pauseTurn(await startServer([call("save")]));
    for (const id of [`${paused.id}_9`, "nonsense"])
      await expect(submit(client, id, 1)).rejects.toMatchObject({ statusCode: 404 });
  });

  test("every route needs a valid token where sign-in is required", async () => {
    const secret = "s".repeat(32);
    const server = await startServer([call("save")], { jwt: { secret } });
    const userJwt = await new SignJWT({ sub: "ann" })
      .setProtectedHeader({ alg: "HS256" })
      .setExpirationTime("1h")
      .sign(Buffer.from(secret));
    const turn = await pauseTurn(server, { userJwt });

    for (const config of [{}, { userJwt: `${userJwt}x` }]) {
      const { client } = connectAgo(server, config);
      for (const [route, request] of [
        ...routesOn(client, turn),
        ["list", () => client.getConversations()],
      ])
        await expect(request(), route).rejects.toMatchObject({ statusCode: 401 });
    }
  });

  test("a short widgetId, which every visitor would share, is refused by name", async () => {
    const { client } = connectAgo(await startServer([]), { widgetId: "shop-widget" });
    await expect(client.sendMessage("Hi")).rejects.toMatchObject({
      statusCode: 401,
      message: expect.stringContaining("widgetId"),
    });
  });
});

describe("limits", () => {
  test("hold on the rate of messages", async () => {
    vi.setSystemTime(Date.now());
    onTestFinished(() => vi.useRealTimers());
    const { client } = connectAgo(
      await startServer(() => "Hello.", { limits: { turnsPerMinute: 1 } }),
    );
    await client.sendMessage("One");
    await expect(client.sendMessage("Two")).rejects.toMatchObject({ statusCode: 429 });
  });

  test("end a paused turn visibly when the budget is spent and its functions change", async () => {
    vi.setSystemTime(Date.now());
    onTestFinished(() => vi.useRealTimers());
    const server = await startServer([call("save")], { limits: { tokensPerDay: 1 } });
    const { client, callIds, answers } = await pauseTurn(server);
    client.registerFunction("more", () => {}, NO_PARAMETERS);
    await client.approveFunction(callIds[0]);
    await expect
      .poll(() => answers)
      .toMatchObject([{ status: "ERROR", content: expect.stringContaining("limit for today") }]);
  });

  test("hold on the size of a message, the context, a result and a body", async () => {
    const limits = {
      messageCharacters: 100,
      contextCharacters: 500,
      resultBytes: 400,
      bodyBytes: 5_000,
    };
    const server = await startServer([call("save"), "Saved."], { limits });
    const { client, callIds, answers } = await pauseTurn(server);
    const tooLarge = (code) => ({ statusCode: 413, code });

    await expect(submit(client, callIds[0], "x".repeat(6_000))).rejects.toMatchObject(
      tooLarge("body_too_large"),
    );
    await submit(client, callIds[0], "x".repeat(4_000));
    await client.approveFunction(callIds[0]);
    await expect.poll(() => answers).toHaveLength(1);
    expect(server.model.requests[1].results[0].result.length).toBeLessThan(400);

    await expect(client.sendMessage("x".repeat(101))).rejects.toMatchObject(
      tooLarge("message_too_long"),
    );
    client.setContext("big", { data: { text: "x".repeat(501) } });
    await expect(client.sendMessage("Hi")).rejects.toMatchObject(tooLarge("context_too_large"));
  });
});
