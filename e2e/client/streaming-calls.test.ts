import { ModelError } from "pagehand/server";
import { expect, test, vi } from "vitest";
import { approve, calls, cardsOf, deferred, startScene } from "./scene.js";

/** A step that the test writes by hand. */
function heldStep() {
  const [reached, reply] = [deferred(), deferred()];
  return {
    step: (request) => reached.resolve(request) ?? reply.promise,
    request: reached.promise,
    finish: reply.resolve,
  };
}

const shows = (client, cards) => expect.poll(() => cardsOf(client)).toMatchObject(cards);

test("a call shows while it is written, can't be approved, and then becomes the real one", async () => {
  const held = heldStep();
  const { client, define, ran, otherDevice } = startScene([calls("look"), held.step]);
  define("look");
  define("pay", { requiresApproval: true });
  const ended = client.sendMessage("Pay");
  const { onCall } = await held.request;

  onCall(0, { name: "pay", arguments: "" });
  await shows(client, [{}, { functionName: "pay", status: "streaming" }]);
  onCall(0, { name: "pay", arguments: '{"to":"An' });
  await shows(client, [{}, { arguments: { to: "An" } }]);
  onCall(0, { name: "pay", arguments: '{"to":"Ann","amount":12' });
  await expect.poll(() => cardsOf(client)[1].arguments).toEqual({ to: "Ann" });
  await shows(await otherDevice(), [{}, { status: "streaming", arguments: { to: "Ann" } }]);

  const { invocationId } = cardsOf(client)[1];
  expect(client.approveFunction(invocationId)).toBe(false);
  expect(client.getSnapshot()).toMatchObject({ status: "working", approvals: [] });

  held.finish(calls(["pay", { to: "Ann", amount: 1200 }]));
  await approve(client, { invocationId, arguments: { amount: 1200 } });
  await ended;
  expect(ran).toEqual(["look", "pay"]);
  expect(cardsOf(client)).toMatchObject([{}, { invocationId, status: "success" }]);
});

test("a call through call_function shows under its own name, once that is whole", async () => {
  const held = heldStep();
  const { client } = startScene([held.step]);
  client.sendMessage("Ship");
  const { onCall } = await held.request;
  onCall(0, { name: "call_function", arguments: '{"name":"order.ship' });
  await shows(client, [{ functionName: "call_function" }]);
  onCall(0, { name: "call_function", arguments: '{"name":"order.shipAll","arguments":{"by":"ai' });
  await shows(client, [{ functionName: "order.shipAll", arguments: { by: "ai" } }]);
  await client.stop();
});

test.each(["[1,", "}{", `{"a":${"[".repeat(20_000)}`, '{"__proto__":{"a":"b'])(
  "arguments that can't become an object show as none (%#)",
  async (json) => {
    const held = heldStep();
    const { client } = startScene([held.step]);
    client.sendMessage("Save");
    (await held.request).onCall(0, { name: "save", arguments: json });
    await expect.poll(() => cardsOf(client)[0]?.arguments).toEqual({});
    await client.stop();
  },
);

test("the card goes at a stop, here and on another device", async () => {
  const held = heldStep();
  const { client, define, ran, otherDevice } = startScene([held.step]);
  define("save");
  client.sendMessage("Save");
  (await held.request).onCall(0, { name: "save", arguments: "{}" });
  await shows(client, [{ status: "streaming" }]);
  const other = await otherDevice();
  await shows(other, [{ status: "streaming" }]);

  const stopped = client.stop();
  expect(cardsOf(client)).toEqual([]);
  await stopped;
  await expect.poll(() => cardsOf(other)).toEqual([]);
  expect(ran).toEqual([]);
});

test.each([
  ["rejected", "ERROR"],
  ["unavailable", "IN_PROGRESS"],
])("the card goes when the request is %s", async (code, status) => {
  const [first, second] = [heldStep(), heldStep()];
  const tries = [first, second];
  const { client } = startScene([(request) => tries.shift().step(request)]);
  client.sendMessage("Save").catch(() => {});
  (await first.request).onCall(0, { name: "save", arguments: '{"a' });
  await shows(client, [{ status: "streaming" }]);
  first.finish(Promise.reject(new ModelError(code, "Failed.", { retryAfterMs: 1 })));
  await expect.poll(() => client.getSnapshot().messages[1]).toMatchObject({ status, parts: [] });
  await client.stop();
});

/** Keeps all that the server sends to the scene's client. `change` may alter each request's body. */
function tap({ network, server }, change = (body) => body) {
  const received = { text: "" };
  const { fetch } = server;
  vi.spyOn(server, "fetch").mockImplementation(async (request) => {
    const { body } = network.requests.at(-1);
    const response = await fetch(new Request(request, { body: JSON.stringify(change(body)) }));
    const keep = new TransformStream({
      transform(bytes, stream) {
        received.text += Buffer.from(bytes);
        stream.enqueue(bytes);
      },
    });
    return new Response(response.body.pipeThrough(keep), response);
  });
  return received;
}

test("long arguments cost a few times their size, however many pieces they come in", async () => {
  const held = heldStep();
  const scene = startScene([held.step]);
  const received = tap(scene);
  scene.client.sendMessage("Write");
  const { onCall, onText } = await held.request;
  const [pieces, size] = [80, 1_000];
  for (let count = 1; count <= pieces; count++) {
    onCall(0, { name: "save", arguments: `{"note":"${"x".repeat(count * size)}` });
    // Each piece is seen apart, since the next waits for this text.
    onText(".");
    await vi.waitUntil(() => scene.client.getSnapshot().messages[1].content.length === count, {
      interval: 5,
      timeout: 10_000,
    });
  }
  expect(cardsOf(scene.client)[0].arguments.note.length).toBeGreaterThan(0.75 * pieces * size);
  // Sending it whole each time would take 40 times its size.
  expect(received.text.length).toBeLessThan(10 * pieces * size);
  await scene.client.stop();
});

const THOUGHTFUL = [
  { reasoning: ["A secret ", "plan."], calls: [{ name: "look", pieces: ["{", "}"] }], delayMs: 50 },
  { reasoning: "It is there.", text: "Found." },
];

test("a page from before previews is sent only turns and text", async () => {
  const scene = startScene(THOUGHTFUL, { showReasoning: true });
  const received = tap(scene, (body) => ({ ...body, previews: undefined }));
  scene.define("look");
  expect((await scene.client.sendMessage("Look")).content).toBe("Found.");
  expect(received.text).not.toMatch(/"type":"(call|reasoning)"/);
});

test("by default no reasoning leaves the server", async () => {
  const scene = startScene(THOUGHTFUL);
  const received = tap(scene);
  scene.define("look");
  const { conversationId } = await scene.client.sendMessage("Look");
  await scene.client.getMessages(conversationId);
  expect(received.text).toContain("Found.");
  expect(received.text).not.toMatch(/secret|It is there/);
});

test("with showReasoning, it streams, stays out of the content, and is whole when loaded again", async () => {
  const held = heldStep();
  const { client, define } = startScene([THOUGHTFUL[0], held.step], { showReasoning: true });
  define("look");
  const ended = client.sendMessage("Look");
  (await held.request).onReasoning("It is");
  await expect
    .poll(() => client.getSnapshot().messages[1].parts.at(-1))
    .toEqual({ type: "reasoning", text: "It is" });
  held.finish(THOUGHTFUL[1]);

  const answer = await ended;
  const parts = [
    { type: "reasoning", text: "A secret plan." },
    { type: "call" },
    { type: "reasoning", text: "It is there." },
    { type: "text", text: "Found." },
  ];
  expect(answer).toMatchObject({ content: "Found.", parts });
  expect((await client.getMessages(answer.conversationId))[1].parts).toMatchObject(parts);
});
