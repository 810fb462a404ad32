import { expect, test, vi } from "vitest";
import { calls, deferred, startScene } from "./scene.js";

test.each([
  ["a visitor", {}, () => ({ visitorSecret: undefined })],
  [
    "a user with a token",
    { authenticate: (request) => request.headers.get("authorization") ?? undefined },
    (session) => ({ getToken: () => session.token, headers: async () => ({}) }),
  ],
])("reset() by %s stops the turn in every conversation", async (_, server, clientOptions) => {
  const session = { token: "ann" };
  const written = deferred();
  const handler = vi.fn();
  const { client, model } = startScene([() => written.promise], {
    ...server,
    tools: [{ name: "wipe", description: "Wipes", handler }],
    client: clientOptions(session),
  });
  client.sendMessage("Wipe this");
  client.newConversation();
  client.sendMessage("Wipe that");
  await expect.poll(() => model.requests).toHaveLength(2);

  client.reset();
  session.token = undefined;
  await expect.poll(() => model.requests.map(({ signal }) => signal.aborted)).toEqual([true, true]);
  written.resolve(calls("wipe"));
  expect(handler).not.toHaveBeenCalled();
});

/** Ann pays, and at that moment the server's check of her sign-in changes to `then`. */
function payWhile(then) {
  const session = { check: () => "ann" };
  const scene = startScene([calls("pay")], { authenticate: () => session.check() });
  scene.define("pay", {}, () => {
    session.check = then;
    return "receipt 17";
  });
  const changes = vi.fn();
  scene.client.on("user:change", changes);
  return { ...scene, session, changes, ended: scene.client.sendMessage("Pay my rent") };
}

test.each([
  ["throws", () => Promise.reject(new Error("Timed out"))],
  ["knows nobody", () => undefined],
])("nothing is lost when authenticate %s once", async (_, refuse) => {
  const check = vi.fn(() => "ann").mockImplementationOnce(refuse);
  const { client, ended, changes, results } = payWhile(check);
  expect(await ended).toMatchObject({ status: "DONE" });
  expect(results()).toEqual([{ status: "success", result: "receipt 17" }]);
  expect([changes.mock.calls, client.getSnapshot().messages.length]).toEqual([[], 2]);
});

test("a finished result waits out of sight for its user, and is delivered when they are back", async () => {
  const { client, ended, session, results, ran } = payWhile(() => undefined);
  await expect(ended).rejects.toMatchObject({ statusCode: 401 });
  expect(client.getSnapshot()).toMatchObject({ messages: [], error: { statusCode: 401 } });

  session.check = () => "ann";
  await expect
    .poll(() => client.getSnapshot().messages)
    .toMatchObject([{ content: "Pay my rent" }, { status: "DONE" }]);
  expect([ran, results()]).toEqual([["pay"], [{ status: "success", result: "receipt 17" }]]);
  expect(client.getSnapshot().error).toBeUndefined();
});

test("and is neither shown to the next user nor sent in their name", async () => {
  const { client, ended, session, network } = payWhile(() => undefined);
  await ended.catch(() => {});
  session.check = () => "bob";
  client.unregisterFunction("pay");
  network.requests.length = 0;
  await client.getConversations();
  await client.sendMessage("Hello");
  const { conversationId } = client.getSnapshot();
  const sent = network.requests.flatMap(({ body }) => body?.conversationId ?? []);
  expect(new Set(sent)).toEqual(new Set([conversationId]));
  expect(JSON.stringify(client.getSnapshot())).not.toContain("my rent");
  expect(client.getSnapshot().messages).toHaveLength(2);
});
