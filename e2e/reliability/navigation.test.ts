import { describe, expect, it } from "vitest";
import { calls, gate, halfAnswer, prepareStage, script } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const success = (result) => ({ status: "success", result });

describe("a handler that loads another page", () => {
  it("finishes its turn 20 times of 20, across origins with 200 ms of latency", async () => {
    const toOther = ({ userText }) => calls(["leave", { to: `/${userText}` }]);
    const scene = await stage([
      calls("search"),
      toOther,
      ({ userText }) => calls(`on_${userText}`),
    ]);
    scene.proxy.latencyMs = 200;
    const pages = Array.from({ length: 20 }, (_, index) => (index % 2 ? "a" : "b"));
    for (const [index, page] of pages.entries()) {
      await scene.tab.send(page);
      expect(await scene.completion(index)).toMatchObject({ status: "DONE", page: `/${page}` });
    }
    expect(scene.started()).toEqual(pages.flatMap((page) => ["search", "leave", `on_${page}`]));
    expect(scene.results()).toMatchObject(
      pages.flatMap((page) => ["found", "left", `ran on ${page}`].map(success)),
    );
  }, 180_000);

  it.each(["href", "assign", "submit"])("goes on with that page's offer: %s", async (how) => {
    const scene = await stage([calls(["leave", { how }]), calls("on_b")]);
    await scene.tab.send("Go");
    expect(await scene.completion()).toMatchObject({ page: "/b", content: "Done." });
    expect(scene.results()).toMatchObject([success("left"), success("ran on b")]);
    const { messages } = scene.model.requests[1];
    expect(JSON.stringify(messages)).toContain("on_b");
    expect(JSON.stringify(messages)).toContain("This is page b");
    expect(scene.reports("result")).toMatchObject([
      { name: "leave", status: "success", page: "/b" },
      { name: "on_b", status: "success", page: "/b" },
    ]);
    const { messages: shown } = await scene.tab.snapshot();
    expect(shown.map(({ content }) => content)).toEqual(["Go", "Done."]);
  });

  it("goes on after history.back(), which announces itself late", async () => {
    const next = gate(calls("search"));
    const scene = await stage([calls(["leave", { how: "back" }]), next]);
    await scene.tab.go("/b");
    await scene.tab.leave(() => send("Back"));
    next.open();
    expect(await scene.completion()).toMatchObject({ page: "/a", status: "DONE" });
    expect(scene.results()).toMatchObject([success("left"), success("found")]);
    expect(scene.started()).toEqual(["leave", "search"]);
  });

  it("leaves the step's later calls to the new page", async () => {
    const scene = await stage([calls("leave", "search")]);
    await scene.tab.send("Go");
    await scene.completion();
    expect(scene.reports("start")).toMatchObject([{ page: "/a" }, { name: "search", page: "/b" }]);
    expect(scene.results()).toMatchObject([success("left"), success("found")]);
    expect(scene.reports("result").map(({ page }) => page)).toEqual(["/b", "/b"]);
  });
});

describe.concurrent("a navigation that never happens only delays the turn", () => {
  it.for(["/download", "/no-content"])("%s", async (to, context) => {
    const scene = await stage([calls(["leave", { to }], "search")], { test: context });
    await scene.tab.send("Go");
    expect(await scene.completion()).toMatchObject({ page: "/a", status: "DONE" });
    expect(scene.results()).toMatchObject([success("left"), success("found")]);
  });

  it("a cancelled prompt", async (context) => {
    const setUp = () => addEventListener("beforeunload", (event) => event.preventDefault());
    const scene = await stage([calls("leave", "search")], { setUp, test: context });
    const prompts = [];
    scene.tab.page.on("dialog", (dialog) => prompts.push(dialog.type()) && dialog.dismiss());
    await scene.tab.send("Go");
    expect(await scene.completion()).toMatchObject({ page: "/a", status: "DONE" });
    expect(prompts).toEqual(["beforeunload"]);
    expect(scene.started()).toEqual(["leave", "search"]);
  });
});

describe("the user's own navigation", () => {
  it("carries an answer over a link click, with no text lost or doubled", async () => {
    const answer = halfAnswer("One, ", "two.");
    const scene = await stage([answer]);
    await scene.tab.send("Count");
    await until(async () => (await scene.tab.snapshot()).messages[1].content);
    await scene.tab.leave(() => document.querySelector("#link").click());
    await until(async () => (await scene.tab.snapshot()).messages[1].content === "One, ");
    answer.open();
    expect(await scene.completion()).toMatchObject({ page: "/b", streamed: "One, two." });
    expect(scene.model.requests).toHaveLength(1);
  });

  it("goes back and forward through the page cache, and settles the first page's promise", async () => {
    const steps = [gate(calls("search")), gate("Done.")];
    const scene = await stage(steps);
    const { tab, proxy } = scene;
    await tab.send("Go");
    await steps[0].reached;
    await tab.go("/b");
    await until(() => proxy.requests.filter(({ body }) => body?.page).length === 2);
    await tab.leave(() => history.back());
    steps[0].open();
    await steps[1].reached;
    await tab.leave(() => history.forward());
    steps[1].open();
    expect(await scene.completion()).toMatchObject({ page: "/b", status: "DONE" });
    await tab.leave(() => history.back());

    expect(await tab.run(() => reply)).toMatchObject({ status: "DONE", content: "Done." });
    await expect
      .poll(() => scene.reports("restored").map(({ page }) => page))
      .toEqual(["/a", "/b", "/a"]);
    expect(scene.reports("start")).toMatchObject([{ name: "search", page: "/a" }]);
  });

  it("ignores a handler that finishes in a page restored from the cache", async () => {
    const scene = await stage([calls("hold")]);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await scene.tab.go("/b");
    await scene.completion();
    await scene.tab.leave(() => history.back());
    await scene.tab.run(() => release("late"));
    const { parts } = await scene.tab.run(() => reply);
    expect(parts[0].call.status).toBe("unknown");
    expect(scene.results()).toMatchObject([{ status: "unknown" }]);
    expect([scene.started(), scene.reports("abort").length]).toEqual([["hold"], 1]);
  });

  it("holds no stream open in a cached page", async () => {
    const answer = gate("Done.");
    const scene = await stage([answer]);
    await scene.tab.send("Go");
    for (let page = 1; page <= 7; page++) {
      await until(() => scene.proxy.requests.filter(({ body }) => body?.page).length === page);
      await scene.tab.go(`/b?${page}`);
    }
    await expect.poll(() => scene.proxy.requests.filter(({ open }) => open).length).toBe(1);
    answer.open();
    expect(await scene.completion()).toMatchObject({ status: "DONE" });
  });
});

it("reports a script's call as never started if its page was already leaving", async () => {
  const scene = await stage([script("await rtcAgent.search()")], {
    options: () => ({ scripts: true }),
    setUp: () => client.on("function:invoke", () => location.reload()),
  });
  await scene.tab.send("Go");
  await scene.completion();
  expect(scene.started()).toEqual([]);
  expect(scene.results()).toMatchObject([
    { status: "unknown", callsMade: [{ functionName: "search", effect: "never started" }] },
  ]);
});
