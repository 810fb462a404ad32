import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { calls, gate, halfAnswer, prepareStage, script } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const found = { status: "success", result: "found" };
const unknown = { status: "unknown", error: expect.stringContaining("check before retrying") };
const contents = async (tab) => (await tab.snapshot()).messages.map(({ content }) => content);

describe("a reload", () => {
  it.each(["drop", "mute"])(
    "sends a message once, after a network that would %s it",
    async (fault) => {
      const scene = await stage([calls("search")]);
      scene.proxy.faultFor = () => fault;
      await scene.tab.send("Find");
      await until(() => scene.proxy.requests.length > 1);
      await scene.tab.reload();
      scene.proxy.faultFor = () => undefined;
      await scene.completion();
      expect(await contents(scene.tab)).toEqual(["Find", "Done."]);
      expect([scene.model.requests.length, scene.started()]).toEqual([2, ["search"]]);
    },
  );

  it("in the same task as the message loses nothing", async () => {
    const scene = await stage([calls("search")]);
    await scene.tab.leave(() => [send("Find"), location.reload()]);
    await scene.completion();
    expect([scene.results(), scene.started()]).toEqual([[found], ["search"]]);
  });

  it("runs a call that was claimed but never started", async () => {
    const before = () => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (journal, key) {
        if (Object.keys(journal.calls)[0] && !sessionStorage.reloaded) {
          sessionStorage.reloaded = true;
          location.reload();
        }
        return put.call(this, journal, key);
      };
    };
    const scene = await stage([calls("search")], { before });
    await scene.tab.leave(() => send("Find"));
    await scene.completion();
    expect([scene.results(), scene.started()]).toEqual([[found], ["search"]]);
  });

  it("delivers a finished call, reports a started one as unknown, and runs the rest", async () => {
    const scene = await stage([calls("search", "hold", "on_a")]);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await scene.tab.reload();
    await scene.completion();
    expect(scene.results()).toMatchObject([found, unknown, { result: "ran on a" }]);
    expect(scene.started()).toEqual(["search", "hold", "on_a"]);
    expect(scene.reports("abort")).toMatchObject([{ name: "hold" }]);
    expect(scene.reports("result").map(({ name }) => name)).toEqual(["search", "hold", "on_a"]);
  });

  it("runs a started readOnly call again", async () => {
    const scene = await stage([calls("peek")]);
    await scene.tab.send("Go");
    await scene.untilStarted("peek");
    await scene.tab.reload();
    await until(() => scene.started().length === 2);
    await scene.tab.run(() => release("seen"));
    await scene.completion();
    expect(scene.results()).toEqual([{ status: "success", result: "seen" }]);
  });

  // Firefox and WebKit cut a page's requests as soon as it begins to leave.
  it.each([
    ["a readOnly handler", "look", found],
    ["a call's question, before its start", "ask", found],
    ["a handler that writes", "write", unknown],
  ])("that cuts a request of %s loses no more than it must", async (_, name, result) => {
    const before = () => {
      function cutOnce() {
        if (sessionStorage.reloaded) return "found";
        sessionStorage.reloaded = true;
        location.reload();
        throw new TypeError("Load failed");
      }
      window.setUp = () => {
        define("look", cutOnce, { readOnly: true });
        define("ask", () => "found", { confirm: cutOnce });
        define("write", cutOnce);
        client.on("function:awaiting-approval", (call) =>
          client.approveFunction(call.invocationId),
        );
      };
    };
    const scene = await stage([calls(name)], { before });
    await scene.tab.leave(() => send("Go"));
    await scene.completion();
    expect(scene.results()).toMatchObject([result]);
  });

  it.each(["drop", "mute"])(
    "delivers a result once, after a network that would %s it",
    async (fault) => {
      const scene = await stage([calls("search")]);
      const hasResult = ({ body }) => Object.keys(body?.results ?? {}).length > 0;
      scene.proxy.faultFor = (request) => (hasResult(request) ? fault : undefined);
      await scene.tab.send("Find");
      await until(() => scene.proxy.requests.some(hasResult));
      await scene.tab.reload();
      scene.proxy.faultFor = () => undefined;
      await scene.completion();
      expect([scene.results(), scene.started()]).toEqual([[found], ["search"]]);
      expect(scene.reports("result")).toHaveLength(1);
    },
  );

  it("keeps queued messages, in order", async () => {
    const first = gate("Done.");
    const scene = await stage([first]);
    await scene.tab.run(() => ["One", "Two", "Three"].forEach(send));
    await first.reached;
    await scene.tab.reload();
    const { messages } = await scene.tab.snapshot();
    expect(messages.map(({ status }) => status)).toEqual([
      "DONE",
      "IN_PROGRESS",
      "QUEUED",
      "QUEUED",
    ]);
    first.open();
    await scene.completion(2);
    expect(scene.model.requests.map(({ userText }) => userText)).toEqual(["One", "Two", "Three"]);
  });

  it("waits for resume() with autoResume off", async () => {
    const options = () => ({ autoResume: false });
    const scene = await stage([calls("leave"), calls("late")], { options });
    await scene.tab.leave(() => send("Go"));
    // Waits until a client that resumes by itself has been to the server.
    await scene.tab.run(async () => {
      const eager = new AgentClient({ baseUrl: agentUrl, storageKey: "eager" });
      await eager.resumeWhenReady();
      await eager.getConversations();
    });
    expect(scene.proxy.requests.filter(({ path }) => path.endsWith("/turn"))).toHaveLength(1);
    expect(scene.model.requests).toHaveLength(1);
    await scene.tab.run(() => [define("late", () => "here"), client.resume()]);
    await scene.completion();
    expect(scene.results()[1]).toEqual({ status: "success", result: "here" });
  });
});

describe("a stop", () => {
  it.each([true, false])("after a reload aborts the model (autoResume %s)", async (autoResume) => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([answer], { options: `() => ({ autoResume: ${autoResume} })` });
    await scene.tab.send("Count");
    const { signal } = await answer.reached;
    await scene.tab.reload();
    await scene.tab.run(() => client.stop());
    await expect.poll(() => signal.aborted).toBe(true);
    expect(await scene.completion()).toMatchObject({ status: "CANCELED", content: "One, " });
  });

  it("signals the handler, and its late result restarts nothing", async () => {
    const scene = await stage([calls("hold", "search")]);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await scene.tab.run(() => client.stop().then(() => release("late")));
    const { status, parts } = await scene.tab.run(() => reply);
    expect([status, ...parts.map(({ call }) => call.code)]).toEqual([
      "CANCELED",
      "stopped",
      "stopped",
    ]);
    await scene.tab.reload();
    await until(async () => (await scene.tab.snapshot()).status === "idle");
    expect([scene.model.requests.length, scene.started()]).toEqual([1, ["hold"]]);
    expect(scene.reports("abort")).toHaveLength(1);
  });

  it("that hasn't reached the server survives a reload", async () => {
    const answer = gate("Done.");
    const scene = await stage([answer]);
    await scene.tab.send("Go");
    const { signal } = await answer.reached;
    scene.proxy.faultFor = () => "drop";
    await scene.tab.leave(() => [client.stop(), location.reload()]);
    scene.proxy.faultFor = () => undefined;
    await expect.poll(() => signal.aborted).toBe(true);
  });
});

describe("an interrupted script", () => {
  const steps = [
    script("await rtcAgent.search({}); await rtcAgent.hold({}); await rtcAgent.on_a({})"),
  ];
  const options = () => ({ scripts: true });

  async function expectReport(scene) {
    await scene.completion();
    expect(scene.started()).toEqual(["search", "hold"]);
    const [result] = scene.results();
    expect(result.status).toBe("unknown");
    expect(JSON.stringify(result)).toMatch(/search.*success.*hold.*unknown/);
  }

  it("reports its calls after a reload, and isn't rerun", async () => {
    const scene = await stage(steps, { options });
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await scene.tab.reload();
    await expectReport(scene);
  });

  it("does so after a renderer crash too", async () => {
    const scene = await stage(steps, { options });
    const { tab } = scene;
    await tab.send("Go");
    await scene.untilStarted("hold");
    await until(async () => JSON.stringify(await tab.run(readJournals)).includes("hold"));
    const crashed = new Promise((resolve) => tab.page.on("crash", resolve));
    tab.devtools.send("Page.crash").catch(() => {});
    await crashed;
    await tab.devtools.send("Page.reload");
    await expectReport(scene);
  });

  async function readJournals() {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
    return done(database.transaction("turns").objectStore("turns").getAll()).finally(() =>
      database.close(),
    );
  }
});

it("reads a closed tab's call as interrupted, after a server restart too", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const step = ({ userText }) => (userText === "Go" ? calls("hold") : "Done.");
  const scene = await stage([step], { server: { database: join(folder, "agent.db") } });
  await scene.tab.send("Go");
  await scene.untilStarted("hold");
  await scene.tab.close();
  await scene.restartServer();
  await (await scene.open("second")).send("What happened?");
  await scene.completion();
  const roles = scene.model.requests.at(-1).messages.map(({ role }) => role);
  expect([...roles.slice(0, 3), roles.at(-1)]).toEqual(["user", "assistant", "tool", "user"]);
  expect([scene.results(), scene.started()]).toMatchObject([[unknown], ["hold"]]);
});
