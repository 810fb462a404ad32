import { describe, expect, it } from "vitest";
import { calls, gate, PLAIN_HOST, prepareStage } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const elsewhere = (tab, state) => until(async () => (await tab.snapshot()).elsewhere === state);
const statuses = (scene) => scene.results().map(({ status }) => status);
const inFirstTurn = (reply) => (request) => (request.userText === "Go" ? reply(request) : "Done.");

describe.each([
  ["with Web Locks", {}],
  ["on plain HTTP", { host: PLAIN_HOST }],
])("%s, when the working tab is closed", (_, settings) => {
  it("another says so, and continues with nothing run twice", async () => {
    const scene = await stage([calls("search", "hold", "on_a")], settings);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    const second = await scene.open("second");
    await elsewhere(second, "working");
    const early = await second.run(() => client.continueHere().catch(({ code }) => code));
    expect(early).toBe("nothing_to_continue");

    await scene.tab.page.close({ runBeforeUnload: true });
    await elsewhere(second, "closed");
    expect(await second.run(() => client.continueHere())).toMatchObject({ status: "DONE" });
    expect(statuses(scene)).toEqual(["success", "unknown", "success"]);
    expect(scene.reports("start").map(({ tab, name }) => `${tab} ${name}`)).toEqual([
      "first search",
      "first hold",
      "second on_a",
    ]);
  });
});

it("a tab that comes back after another has continued its turn only watches", async () => {
  const scene = await stage([calls(["pay", { amount: 1 }])]);
  const visit = (path) => scene.tab.page.goto(new URL(path, scene.tab.page.url()).href);
  await scene.tab.send("Go");
  await until(async () => (await scene.tab.snapshot()).approvals[0]);
  await visit("/blank");
  const second = await scene.open("second");
  await elsewhere(second, "closed");
  await second.run(() => void client.continueHere());
  const { invocationId } = await until(async () => (await second.snapshot()).approvals[0]);

  await visit("/a");
  await elsewhere(scene.tab, "working");
  expect((await scene.tab.snapshot()).approvals).toEqual([]);
  await second.run((id) => client.approveFunction(id), invocationId);
  await until(async () => (await scene.tab.snapshot()).messages[1].status === "DONE");
  expect(scene.reports("start")).toMatchObject([{ tab: "second", name: "pay" }]);
});

describe("a message from another tab tells the model exactly what ran", () => {
  it("even if no report got through", async () => {
    const scene = await stage([inFirstTurn(() => calls("search", "hold", "on_a"))]);
    scene.proxy.faultFor = ({ path }) => (path.endsWith("/progress") ? "drop" : undefined);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    const second = await scene.open("second");
    await until(async () => (await second.snapshot()).messages[1].parts.length === 3);
    await second.run(() => client.sendMessage("What happened?"));
    expect(statuses(scene)).toEqual(["success", "unknown", "cancelled"]);

    await scene.tab.run(() => reply);
    const { parts } = (await scene.tab.snapshot()).messages[1];
    expect(parts.map(({ call }) => call.status)).toEqual(statuses(scene));
    expect(scene.started()).toEqual(["search", "hold"]);
  });

  it("when the tab was closed before the calls came", async () => {
    const first = gate(calls("search"));
    const scene = await stage([inFirstTurn(first)]);
    await scene.tab.send("Go");
    await until(async () => !(await scene.tab.snapshot()).messages[0].unsent);
    await scene.tab.close();
    first.open();
    const second = await scene.open("second");
    await until(async () => (await second.snapshot()).messages[1].parts.length === 1);
    await second.run(() => client.sendMessage("What happened?"));
    expect(scene.results()).toMatchObject([{ status: "cancelled", code: "stopped" }]);
  });
});
