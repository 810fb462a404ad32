import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { calls, gate, halfAnswer, prepareStage, script } from "./support/stage.js";
import { until } from "./support/tab.js";

/** `OFFLINE_MS=60000` tries a whole minute. */
const OFFLINE_MS = Number(process.env.OFFLINE_MS ?? 1_000);

const stage = prepareStage();
const posts = ({ proxy }) => proxy.requests.filter(({ path }) => path.endsWith("/turn"));
const whole = (content) => ({ status: "DONE", content, streamed: content });
const hasText = (tab) => until(async () => (await tab.snapshot()).messages[1].content);

describe("a proxy that closes quiet streams", () => {
  it("is kept from it by heartbeats", async () => {
    const server = { limits: { heartbeatMs: 50 } };
    const scene = await stage([{ text: "At last.", delayMs: 3_000 }], { server });
    scene.proxy.idleMs = 1_000;
    await scene.tab.send("Think");
    expect(await scene.completion()).toMatchObject(whole("At last."));
    expect(posts(scene)).toHaveLength(1);
  });

  it("costs no text when it is quicker than the heartbeats", async () => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([answer]);
    scene.proxy.idleMs = 200;
    await scene.tab.send("Count");
    await until(() => posts(scene).length > 3);
    answer.open();
    expect(await scene.completion()).toMatchObject(whole("One, two."));
    expect(scene.model.requests).toHaveLength(1);
  });
});

it("gives up on a connection that has gone silent, and reconnects", async () => {
  const answer = gate("Done.");
  const scene = await stage([answer]);
  await scene.context.clock.install();
  scene.proxy.faultFor = () => (posts(scene).length === 1 ? "stall" : undefined);
  await scene.tab.send("Go");
  await until(async () => !(await scene.tab.snapshot()).messages[0].unsent);
  answer.open();
  await scene.context.clock.fastForward(36_000);
  await until(() => posts(scene).length > 1);
  expect(await scene.completion()).toMatchObject(whole("Done."));
});

it.each(["drop", "mute", "cut", "repeat"])(
  "loses and doubles nothing when requests %s",
  async (fault) => {
    const text = [..."ünï 😀 code"];
    const scene = await stage([
      { text, delayMs: 10, ...calls("search") },
      { text, delayMs: 10 },
    ]);
    let count = 0;
    scene.proxy.faultFor = () => (fault === "repeat" || ++count % 3 ? fault : undefined);
    await scene.tab.send("Go");
    expect(await scene.completion()).toMatchObject(whole("ünï 😀 code\n\nünï 😀 code"));
    expect([scene.started(), scene.model.requests.length]).toEqual([["search"], 2]);
    const stored = await until(() =>
      scene.tab.run(() => client.getMessages(client.getSnapshot().conversationId)),
    );
    expect(stored.map(({ role }) => role)).toEqual(["user", "assistant"]);
  },
);

describe.concurrent("being offline only delays", { timeout: OFFLINE_MS + 60_000 }, () => {
  async function offlineWhile(scene, action) {
    await scene.context.setOffline(true);
    scene.proxy.cutAll();
    await action();
    await until(async () => (await scene.tab.snapshot()).offline);
    await setTimeout(OFFLINE_MS);
    expect((await scene.tab.snapshot()).status).toBe("working");
    await scene.context.setOffline(false);
    const reply = await scene.tab.run(() => window.reply);
    expect([reply.status, (await scene.tab.snapshot()).offline]).toEqual(["DONE", false]);
    return reply;
  }

  it("the first message, whose code isn't loaded yet", async (test) => {
    const scene = await stage([calls("search")], { test });
    await offlineWhile(scene, () => scene.tab.send("Find"));
    expect(scene.model.requests).toHaveLength(2);
  });

  it("an answer", async (test) => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([answer], { test });
    await scene.tab.send("Count");
    await hasText(scene.tab);
    await offlineWhile(scene, answer.open);
    expect(await scene.completion()).toMatchObject(whole("One, two."));
  });

  it("a result", async (test) => {
    const scene = await stage([calls("hold")], { test });
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await offlineWhile(scene, () => scene.tab.run(() => release("kept")));
    expect(scene.results()).toEqual([{ status: "success", result: "kept" }]);
  });

  it("the first script, whose sandbox isn't loaded yet", async (test) => {
    const step = { calls: [...calls("hold").calls, ...script("return 6 * 7").calls] };
    const scene = await stage([step], { test, options: () => ({ scripts: true }) });
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await offlineWhile(scene, () => scene.tab.run(() => release("kept")));
    expect(scene.results()[1]).toMatchObject({ status: "success", result: 42 });
  });
});

it("fails a message that can't be sent in time, and retry() sends it once", async () => {
  const scene = await stage([], { options: () => ({ limits: { sendMs: 200 } }) });
  scene.proxy.faultFor = () => "mute";
  await scene.tab.send("Hi");
  expect(await scene.tab.run(() => reply)).toBe("unreachable");
  scene.proxy.faultFor = () => undefined;
  expect(await scene.tab.run(() => client.retry())).toMatchObject({ content: "Done." });
  expect(scene.model.requests).toHaveLength(1);
});

it("outlives a restart of the server, during a call and during an answer", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const answer = halfAnswer("One, ", "two.");
  const server = { database: join(folder, "agent.db"), limits: { leaseMs: 2_000 } };
  const scene = await stage([calls("hold"), answer], { server });
  await scene.tab.send("Go");
  await scene.untilStarted("hold");
  await scene.restartServer(() => scene.tab.run(() => release("kept")));
  await hasText(scene.tab);
  await scene.restartServer(answer.open);
  expect(await scene.completion()).toMatchObject(whole("One, two."));
  expect([scene.started(), scene.results()]).toMatchObject([["hold"], [{ result: "kept" }]]);
});
