import { describe, expect, test, vi } from "vitest";
import { callWith } from "../support/test-agent.js";
import { approve, asked, calls, cardsOf, deferred, startScene } from "./scene.js";

const never = () => new Promise(() => {});
const NOT_RUN = { status: "cancelled", code: "stopped" };

describe("a call that doesn't finish", () => {
  test("says how far it got when it is stopped, and its hook learns of it", async () => {
    const { client, define, results } = startScene([calls("ship", "notify")]);
    const onError = vi.fn();
    define("ship", { hooks: { onError } }, (_, onProgress) => onProgress(60) ?? never());
    define("notify");
    client.sendMessage("Ship");
    await expect.poll(() => cardsOf(client)[0]?.progress).toBe(60);
    await client.stop();

    const [shipping, notifying] = cardsOf(client);
    expect(shipping).toMatchObject({ status: "cancelled", started: true, progress: 60 });
    expect([notifying.code, notifying.started]).toEqual(["stopped", undefined]);
    expect(onError.mock.calls).toMatchObject([[{ name: "CancelledError" }]]);
    await client.sendMessage("What happened?");
    expect(JSON.stringify(results()[0])).toMatch(/60.*may have taken effect/);
    expect(JSON.stringify(results()[1])).toContain("did not run");
  });

  test("counts as started when its handler fails, but not when its first hook does or it only reads", async () => {
    const { client, define } = startScene([calls("ship", "refuse", "look")]);
    const fail = () => Promise.reject(new Error("No"));
    define("ship", {}, (_, onProgress) => onProgress(80) ?? fail());
    define("refuse", { hooks: { onStart: fail } });
    define("look", { readOnly: true }, fail);
    await client.sendMessage("Go");
    expect(
      cardsOf(client).map(({ status, started, progress }) => [status, started, progress]),
    ).toEqual([
      ["error", true, 80],
      ["error", undefined, undefined],
      ["error", undefined, undefined],
    ]);
  });

  test("never ran if the stop overtakes the step that holds it", async () => {
    const written = deferred();
    const { client, define, network, ran, model } = startScene([() => written.promise]);
    define("pay");
    client.sendMessage("Pay");
    await expect.poll(() => model.requests).toHaveLength(1);
    network.intercept = async ({ path }) => {
      if (path !== "/stop") return;
      written.resolve(calls("pay"));
      const { conversationId } = client.getSnapshot();
      await expect
        .poll(async () => (await client.getMessages(conversationId))[1].parts)
        .toHaveLength(1);
    };
    await client.stop();
    expect([cardsOf(client), ran]).toMatchObject([[NOT_RUN], []]);
  });
});

describe.each([
  ["stops", (other) => other.stop()],
  ["writes", (other) => other.sendMessage("Never mind")],
])("when another device %s", (_, interrupt) => {
  async function endFrom(other, { client }) {
    await interrupt(other);
    await other.sendMessage("What happened?");
    // This client hears of it when it next asks the server, which an approval does.
    await approve(client);
    await expect.poll(() => client.getSnapshot().status).toBe("idle");
  }

  test("the approved call stays done, and those after it never started", async () => {
    const scene = startScene([calls("refund", "refund", "notify")]);
    scene.define("refund", { requiresApproval: true });
    scene.define("notify");
    scene.client.sendMessage("Refund");
    await approve(scene.client);
    const other = await scene.otherDevice();
    await expect
      .poll(() => cardsOf(other).map(({ status }) => status))
      .toEqual(["success", "awaiting-approval", "pending"]);
    expect(other.getSnapshot()).toMatchObject({ elsewhere: "working", approvals: [] });

    await endFrom(other, scene);
    const expected = [{ status: "success" }, NOT_RUN, NOT_RUN];
    for (const seen of [scene.results(), cardsOf(other), cardsOf(scene.client)])
      expect(seen).toMatchObject(expected);
    expect(scene.ran).toEqual(["refund"]);
  });

  test("a script's approved calls stay done, and the one that waits never started", async () => {
    const code = "for (const id of [1, 2, 3, 4, 5]) await rtcAgent.refund({ id })";
    const scene = startScene([calls(["script", { code }])], { client: { scripts: true } });
    scene.define("refund", { requiresApproval: true });
    scene.client.sendMessage("Refund");
    for (const id of [1, 2, 3]) await approve(scene.client, { arguments: { id } });
    await asked(scene.client, { arguments: { id: 4 } });
    const other = await scene.otherDevice();
    await expect
      .poll(() => cardsOf(other)[0].calls?.map(({ status }) => status))
      .toEqual(["success", "success", "success", "pending"]);

    await endFrom(other, scene);
    const made = [{ status: "success" }, { status: "success" }, { status: "success" }, NOT_RUN];
    for (const client of [other, scene.client])
      expect(cardsOf(client)).toMatchObject([{ status: "cancelled", started: true, calls: made }]);
    expect(JSON.stringify(scene.results())).toMatch(/"id":1.*"id":2.*"id":3/);
    expect(scene.ran).toHaveLength(3);
  });
});

test("another device sees a slow step's finished and running calls", async () => {
  const scene = startScene([calls("quick", "slow")]);
  scene.define("quick");
  scene.define("slow", {}, never);
  scene.client.sendMessage("Go");
  await expect.poll(() => scene.ran).toHaveLength(2);
  const other = await scene.otherDevice();
  await expect
    .poll(() => cardsOf(other).map(({ status }) => status))
    .toEqual(["success", "running"]);
  await other.stop();
  expect(cardsOf(other)).toMatchObject([{ status: "success" }, { status: "unknown" }]);
});

test("a long script's card and report count every call, and keep its failure", async () => {
  const code = "for (let id = 1; id <= 700; id++) await rtcAgent.refund({ id })";
  const { client, define } = startScene([calls(["script", { code }])], {
    client: { scripts: true },
  });
  const totals = [];
  define("refund", {}, ({ id }) => {
    const [{ calls: shown, omittedCalls }] = cardsOf(client);
    if (id % 100 === 0) totals.push(shown.length + omittedCalls);
    if (id === 650) throw new Error("Already refunded");
  });
  await client.sendMessage("Refund");
  const [card] = cardsOf(client);
  expect(totals).toEqual([100, 200, 300, 400, 500, 600]);
  expect([card.started, card.calls.length + card.omittedCalls]).toEqual([true, 650]);
  expect(card.calls.at(-1)).toMatchObject({ arguments: { id: 650 }, status: "error" });
});

describe("a value that JSON would empty", () => {
  const told = async (value) => (await callWith({ handler: () => value }, {}))[0];

  test("is the body of a response, or its failure", async () => {
    expect(await told(Response.json({ id: 7 }))).toEqual({ status: "success", result: { id: 7 } });
    expect(await told(new Response(null, { status: 204 }))).toEqual({
      status: "success",
      result: { status: 204 },
    });
    expect(await told(new Response("No such order", { status: 404 }))).toMatchObject({
      status: "error",
      error: expect.stringMatching(/404.*No such order/),
    });
  });

  test("is converted, or named as left out", async () => {
    class Account {
      #id = 7;
      get id() {
        return this.#id;
      }
    }
    const { result } = await told({
      headers: new Headers({ etag: "1" }),
      query: new URLSearchParams({ page: "2" }),
      pattern: /a+/,
      response: new Response("", { status: 500 }),
      pending: Promise.resolve(1),
      account: new Account(),
      endless: (function* () {
        for (;;) yield 1;
      })(),
      empty: {},
    });
    expect(result).toEqual({
      headers: [["etag", "1"]],
      query: "page=2",
      pattern: "/a+/",
      response: expect.objectContaining({ ok: false, status: 500 }),
      pending: expect.stringMatching(/Promise, left out/),
      account: expect.stringMatching(/Account, left out/),
      endless: expect.stringMatching(/left out/),
      empty: {},
    });
  });
});
