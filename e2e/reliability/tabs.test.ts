import { describe, expect, it } from "vitest";
import { calls, gate, halfAnswer, prepareStage } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const shows = (tab, text) =>
  until(async () => (await tab.snapshot()).messages.at(-1).content === text);
const watches = ({ proxy }) =>
  proxy.requests.filter(({ path, open }) => open && path.endsWith("/watch")).length;
const actors = (scene) => scene.reports("start").map(({ tab, name }) => `${tab} ${name}`);

describe("only the tab that asked acts", () => {
  it("while a second tab and a duplicate show the turn live", async () => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([
      ({ userText }) => (userText === "Hi" ? "Hello." : calls("search")),
      answer,
    ]);
    await scene.tab.send("Hi");
    await scene.completion();
    const others = [await scene.open("second"), await scene.tab.duplicate()];
    await scene.tab.send("Count");
    for (const tab of others) await shows(tab, "One, ");
    answer.open();
    for (const tab of others) await shows(tab, "One, two.");
    expect(actors(scene)).toEqual(["first search"]);
    await others[1].send("Again");
    await scene.completion(2);
    await expect.poll(async () => (await scene.tab.snapshot()).messages.length).toBe(6);
    expect(actors(scene)).toEqual(["first search", "copy search"]);
  });

  it("when the browser itself copies the tab in mid-call", async () => {
    const scene = await stage([calls("hold", "search")]);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    const [popup] = await Promise.all([
      scene.context.waitForEvent("page"),
      scene.tab.run(() => void open(location.href)),
    ]);
    await until(() => watches(scene) === 1);
    await scene.tab.run(() => release("held"));
    await popup.waitForFunction(() => client.getSnapshot().messages[1].content === "Done.");
    expect(actors(scene)).toEqual(["first hold", "first search"]);
    expect(scene.results().map(({ result }) => result)).toEqual(["held", "found"]);
  });

  it.each(["a page", "an earlier gap"])(
    "when it is between two pages, and a copy from %s loads",
    async (when) => {
      const first = gate(calls("search"));
      const scene = await stage([first]);
      const visit = (path) => scene.tab.page.goto(new URL(path, scene.tab.page.url()).href);
      await scene.tab.send("Go");
      await first.reached;
      if (when !== "a page") await visit("/blank");
      const items = await scene.tab.run(() => ({ ...sessionStorage }));
      await visit("/b");
      await until(() => scene.proxy.requests.filter(({ body }) => body?.page).length === 2);
      await visit("/blank");
      await scene.open("copy", "/a", items);
      await until(() => watches(scene) === 1);
      first.open();
      await visit("/a");
      await scene.completion();
      expect(actors(scene)).toEqual(["first search"]);
    },
  );
});

describe("a watcher", () => {
  it("copied before the first message arrived still gets the conversation", async () => {
    const scene = await stage([calls("search")]);
    scene.proxy.faultFor = () => "drop";
    await scene.tab.send("Go");
    const copy = await scene.tab.duplicate();
    scene.proxy.faultFor = () => undefined;
    await shows(copy, "Done.");
    expect((await copy.snapshot()).status).toBe("idle");
    expect(actors(scene)).toEqual(["first search"]);
  });

  it("stops the turn, and the other tab's handler is signalled", async () => {
    const scene = await stage([calls("hold", "search")]);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    const second = await scene.open("second");
    await until(() => watches(scene) === 1);
    await second.run(() => client.stop());
    expect(await scene.tab.run(() => reply)).toMatchObject({ status: "CANCELED" });
    await expect.poll(() => scene.reports("abort")).toMatchObject([{ name: "hold" }]);
    expect([scene.started(), scene.model.requests.length]).toEqual([["hold"], 1]);
  });

  it("stops a turn whose calls are still on their way to the other tab", async () => {
    const first = gate(calls("search"));
    const scene = await stage([first]);
    scene.proxy.faultFor = ({ path }) => (path.endsWith("/turn") ? "stall" : undefined);
    await scene.tab.send("Go");
    await until(() => scene.tab.run(() => JSON.stringify(localStorage).includes("conversationId")));
    const second = await scene.open("second");
    await until(() => watches(scene) === 1);
    first.open();
    await second.run(() => client.stop());
    await until(() => scene.reports("complete").some(({ tab }) => tab === "first"), 15_000);
    expect(scene.started()).toEqual([]);
  });

  it("holds no stream while hidden, and catches up when shown", async () => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([answer]);
    await scene.tab.send("Count");
    await shows(scene.tab, "One, ");
    const second = await scene.open("second");
    // Headless Chromium keeps every page visible.
    const setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    await shows(second, "One, ");
    await second.run(setHidden, true);
    await expect.poll(() => watches(scene)).toBe(0);
    answer.open();
    await scene.completion();
    expect((await second.snapshot()).messages[1].content).toBe("One, ");
    await second.run(setHidden, false);
    await shows(second, "One, two.");
  });

  it("backs off when its stream keeps failing", async () => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([answer]);
    await scene.tab.send("Count");
    await shows(scene.tab, "One, ");
    const tries = [];
    scene.proxy.faultFor = ({ path }) =>
      path.endsWith("/watch") && tries.push(Date.now()) ? "cut" : undefined;
    scene.proxy.idleMs = 50;
    await scene.open("second");
    await until(() => tries.length >= 6);
    expect(tries[5] - tries[4]).toBeGreaterThan(700);
  });
});

describe("two fresh tabs that each make a visitor secret at once", () => {
  async function race() {
    const scene = await stage([calls("hold")]);
    const second = await scene.open("second");
    await scene.tab.send("One");
    await scene.untilStarted("hold");
    // As when the first tab's write hasn't reached the second tab's process yet.
    await second.run(() => {
      const key = Object.keys(localStorage).find((name) => name.endsWith(":visitor"));
      const { getItem } = Storage.prototype;
      Storage.prototype.getItem = function (name) {
        if (name !== key) return getItem.call(this, name);
        Storage.prototype.getItem = getItem;
        return null;
      };
      send("Two");
    });
    await until(() => scene.started().length === 2);
    return [scene, second];
  }

  it("both finish their turns", async () => {
    const [scene, second] = await race();
    for (const tab of [scene.tab, second]) {
      expect(await tab.run(() => release(1) ?? reply)).toMatchObject({ status: "DONE" });
    }
  });

  it("are both signed out by one reset()", async () => {
    const [scene, second] = await race();
    await scene.tab.run(() => location.assign("/blank"));
    await until(() => scene.tab.run(() => location.pathname === "/blank"));
    await second.run(() => client.reset());
    await scene.tab.page.goto(new URL("/a", second.page.url()).href);
    expect(await scene.tab.run(() => client.getConversations())).toEqual([]);
  });
});

it("keeps two clients of one page apart, through a navigation", async () => {
  const setUp = () => {
    window.other = new AgentClient({ baseUrl: agentUrl });
    define("theirs", () => "theirs", {}, other);
    other.on("message:complete", ({ content }) => report("other", { content }));
  };
  const first = gate(undefined);
  const step = (request) => first(request).then(() => calls(request.userText));
  const scene = await stage([step, ({ results }) => results[0].result], { setUp });
  await scene.tab.run(() => void [send("search"), other.sendMessage("theirs")]);
  await until(() => scene.model.requests.length === 2);
  await scene.tab.go("/b");
  first.open();
  expect(await scene.completion()).toMatchObject({ content: "found" });
  await expect.poll(() => scene.reports("other")).toMatchObject([{ content: "theirs" }]);
  expect(scene.started().sort()).toEqual(["search", "theirs"]);
  expect((await scene.tab.snapshot()).messages).toHaveLength(2);
});
