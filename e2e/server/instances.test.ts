import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { heldModel, pingModel, startAgent } from "./agents.js";
import { answering, answerOf, connect, followUp, opening, streamedText } from "./api.js";
import { describeStores } from "./stores.js";

describeStores((create) => {
  /** One user, as seen by each of two servers on one database. */
  async function twoServers(options) {
    const { database } = await create();
    const servers = [0, 1].map(() => startAgent({ database, ...options }));
    await Promise.all(servers.map((server) => server.ready()));
    const here = connect(servers[0]);
    return { servers, here, there: here.via(servers[1]) };
  }

  test("another server takes a result, with the catalog known only by its key", async () => {
    const { here, there } = await twoServers({});
    const start = opening("ping");
    expect((await here.turn(start)).turn.status).toBe("WAITING");
    const page = { journal: "journal", catalogKey: "page" };
    const { turn } = await there.turn({ ...answering(start), page });
    expect([turn.status, answerOf(turn)]).toEqual(["DONE", "Got pong."]);
  });

  test("a message and a result that reach both servers at once each count once", async () => {
    const model = pingModel();
    const { here, there } = await twoServers({ model });
    const start = opening("ping");
    const users = [here, there, here, there];
    const started = await Promise.all(users.map((user) => user.turn(start)));
    expect(started.map(({ turn }) => turn.status)).toEqual(Array(4).fill("WAITING"));
    const ended = await Promise.all(users.map((user, n) => user.turn(answering(start, `r${n}`))));
    expect([...new Set(ended.map(({ turn }) => answerOf(turn)))]).toEqual([
      expect.stringMatching(/^Got r\d\.$/),
    ]);
    expect(model.requests).toHaveLength(2);
  });

  test("of two messages to one conversation at once, one runs and one is refused", async () => {
    const model = heldModel();
    const { here, there } = await twoServers({ model });
    const start = opening();
    await here.stop(start);
    const replies = await Promise.all([here, there].map((u) => u.open("/turn", followUp(start))));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  test("a reconnect and a watcher at another server get the text so far, then the rest", async () => {
    const model = heldModel();
    const { here, there } = await twoServers({ model });
    const start = opening();
    await (await here.send("POST", "/turn", start)).body.cancel();
    const streams = [await there.open("/turn", start), await there.open("/watch", start.ids)];
    await expect.poll(() => streams.map(streamedText)).toEqual(["One.", "One."]);
    model.release();
    for (const stream of streams) expect(answerOf((await stream.done).turn)).toBe("One. Two.");
    expect(model.signals).toHaveLength(1);
  });

  test("a stop at another server aborts the model's request and keeps the text", async () => {
    const model = heldModel();
    const { here, there } = await twoServers({ model });
    const start = opening();
    const stream = await here.open("/turn", start);
    const watcher = await there.open("/watch", start.ids);
    await expect.poll(() => streamedText(watcher)).toBe("One.");
    await there.stop(start.ids);
    await expect.poll(() => model.signals[0].aborted).toBe(true);
    const { turn } = await stream.done;
    expect([turn.status, answerOf(turn)]).toEqual(["CANCELED", "One."]);
  });

  test("deleting a conversation at another server ends its step and its stream", async () => {
    const model = heldModel();
    const { here, there } = await twoServers({ model });
    const start = opening();
    const stream = await here.open("/turn", start);
    await expect.poll(() => model.signals).toHaveLength(1);
    await there.remove(start);
    await stream.done;
    await expect.poll(() => model.signals[0].aborted).toBe(true);
    expect((await here.read(start)).status).toBe(404);
  });

  test("a server tool that is approved at both servers runs once", async () => {
    let runs = 0;
    const { here, there } = await twoServers({
      model: scriptedModel([call("pay"), "Paid."]),
      tools: [{ name: "pay", description: "Pays.", requiresApproval: true, handler: () => ++runs }],
    });
    const start = opening();
    const [{ id, state }] = (await here.turn(start)).turn.steps[0].calls;
    expect([state, runs]).toEqual(["awaiting-approval", 0]);
    const replies = await Promise.all(
      [here, there].map((user) => user.turn({ ...start.ids, approved: [id] })),
    );
    expect([runs, ...replies.map(({ turn }) => turn.status)]).toEqual([1, "DONE", "DONE"]);
  });

  test("a daily budget holds across servers", async () => {
    const { here, there } = await twoServers({ limits: { tokensPerDay: 10 } });
    expect((await here.turn(opening())).status).toBe(200);
    expect((await there.turn(opening())).error.code).toBe("daily_budget");
  });

  test("closing hands an unfinished step over without waiting for its lease", async () => {
    const model = heldModel();
    const { servers, here, there } = await twoServers({ model, limits: { leaseMs: 600_000 } });
    const start = opening();
    await here.open("/turn", start);
    await expect.poll(() => model.signals).toHaveLength(1);
    await servers[0].close();
    expect((await here.turn(opening())).status).toBe(503);
    model.release();
    expect(answerOf((await there.watch(start.ids)).turn)).toBe("One. Two.");
    expect(model.signals).toHaveLength(2);
  });

  test("a step that keeps losing its server ends as an error", async () => {
    const model = heldModel();
    const { servers, here, there } = await twoServers({ model, limits: { takeovers: 0 } });
    const start = opening();
    await here.open("/turn", start);
    await servers[0].close();
    const { turn } = await there.watch(start.ids);
    expect([turn.status, turn.error.code]).toEqual(["ERROR", "server_lost"]);
  });
});
