import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { heldModel, startAgent } from "../server/agents.js";
import { answerOf, connect, opening, streamedText } from "../server/api.js";
import { describeStores } from "../server/stores.js";
import { withWaitUntil } from "./with-wait-until.js";

describeStores((create) => {
  const statuses = async (query) =>
    (await query("select status from pagehand_turns")).map(({ status }) => status);

  /** A server whose timers have been turned off by a first request, and which has just swept. */
  async function serverWithoutTimers(options) {
    const agent = startAgent(options);
    const host = withWaitUntil(agent);
    await host.fetch(new Request("http://localhost/healthz"));
    await host.settled();
    return { agent, host };
  }

  /** Starts a turn on a server that then goes away, and leaves its step with an expired lease. */
  async function abandonStep(database) {
    const model = heldModel();
    const dying = startAgent({ database, model });
    const user = connect(dying);
    const start = opening();
    const stream = await user.open("/turn", start);
    await expect.poll(() => streamedText(stream)).toBe("One.");
    await dying.close();
    return { user, start };
  }

  test("waitUntil is given the rest of a step whose page has gone", async () => {
    const { database, query } = await create();
    const model = heldModel();
    const host = withWaitUntil(startAgent({ database, model }));
    await (await connect(host).send("POST", "/turn", opening())).body.cancel();
    const afterwards = host.settled().then(() => statuses(query));
    await expect.poll(() => model.signals).toHaveLength(1);
    expect(await Promise.race([afterwards, setTimeout(100, "awake")])).toBe("awake");
    model.release();
    expect(await afterwards).toEqual(["DONE"]);
  });

  test("a reconnect takes over a dead step", async () => {
    const { database } = await create();
    const model = heldModel();
    model.release();
    const { agent } = await serverWithoutTimers({ database, model });
    const { user, start } = await abandonStep(database);
    // Without `waitUntil`, the request brings no sweep along.
    const { turn } = await user.via(agent).turn(start);
    expect([turn.status, answerOf(turn), turn.attempt]).toEqual(["DONE", "One. Two.", 2]);
  });

  test("a step that a watcher takes over later is given to waitUntil too", async () => {
    const { database, query } = await create();
    const [first, second] = [heldModel(), heldModel()];
    const dying = startAgent({ database, model: first });
    const { host } = await serverWithoutTimers({ database, model: second });
    const start = opening();
    const user = connect(dying);
    await user.open("/turn", start);
    const watcher = await user.via(host).open("/watch", start.ids);
    await expect.poll(() => streamedText(watcher)).toBe("One.");
    await host.settled();

    await dying.close();
    await expect.poll(() => streamedText(watcher)).toBe("One.One.");
    const afterwards = host.settled().then(() => statuses(query));
    expect(await Promise.race([afterwards, setTimeout(100, "awake")])).toBe("awake");
    second.release();
    expect(await afterwards).toEqual(["DONE"]);
  });

  test("no timer takes a step over, and sweep() resolves once it has finished it", async () => {
    const { database, query } = await create();
    const model = heldModel();
    model.release();
    const { agent } = await serverWithoutTimers({ database, model, limits: { leaseMs: 400 } });
    await abandonStep(database);
    // A timer would have swept five times by now.
    await setTimeout(500);
    expect(model.signals).toEqual([]);
    await agent.sweep();
    expect(await statuses(query)).toEqual(["DONE"]);
  });

  test("anyone's request brings along a sweep that is due", async () => {
    const { database, query } = await create();
    await abandonStep(database);
    const model = heldModel();
    model.release();
    await serverWithoutTimers({ database, model });
    expect(await statuses(query)).toEqual(["DONE"]);
  });

  test("sweep() ends a turn that waited too long, and deletes an old conversation", async () => {
    const { database, query } = await create();
    const { agent } = await serverWithoutTimers({ database, retentionDays: 1 });
    await connect(agent).turn(opening("ping"));
    await query("update pagehand_turns set due_at = 1");
    await agent.sweep();
    expect(await statuses(query)).toEqual(["CANCELED"]);
    await query("update pagehand_conversations set updated_at = 1");
    await agent.sweep();
    expect(await statuses(query)).toEqual([]);
  });
});

test("a waitUntil that isn't a function is refused", async () => {
  const request = new Request("http://localhost/healthz");
  await expect(startAgent().fetch(request, { waitUntil: true })).rejects.toThrow(
    "waitUntil must be a function",
  );
});
