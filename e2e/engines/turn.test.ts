import { expect, test } from "vitest";
import { describeScenes } from "./describe-scenes.js";
import { playJourneys } from "./journeys.js";
import { calls } from "./scene.js";

const statuses = (scene) => scene.results().map(({ status }) => status);
const firstApproval = () => client.getSnapshot().approvals[0]?.invocationId;

describeScenes((stage, browser) => {
  test("turns with two navigations and a script run each call once, on the right page", async () => {
    expect(await playJourneys(browser, 3)).toEqual({
      wrongTurns: [],
      problems: [],
      hasCache: true,
    });
  });

  test("a reload delivers a finished call, reports a started one and runs the rest", async () => {
    const scene = await stage([calls("work", "hold", "work")]);
    await scene.send();
    await scene.untilRun("hold on /a");
    await scene.tab.reload();
    expect(await scene.answer()).toMatchObject({ status: "DONE", content: "Done." });
    expect(statuses(scene)).toEqual(["success", "unknown", "success"]);
    expect(await scene.runs()).toEqual(["work on /a", "hold on /a", "work on /a"]);
  });

  test("going back hands the turn to a page that was cached before it began", async () => {
    const scene = await stage([calls("work", "hold", "work")]);
    await scene.tab.go("/b");
    await scene.send();
    await scene.untilRun("hold on /b");
    await scene.tab.back();
    expect(await scene.answer()).toMatchObject({ status: "DONE", content: "Done." });
    expect(statuses(scene)).toEqual(["success", "unknown", "success"]);
    expect(await scene.runs()).toEqual(["work on /b", "hold on /b", "work on /a"]);
  });

  test("a page that left in mid-turn runs nothing again when the user returns to it", async () => {
    const scene = await stage([calls("hold", "pay")]);
    await scene.send();
    await scene.untilRun("hold on /a");
    await scene.tab.go("/b");
    await scene.tab.until(firstApproval);
    await scene.tab.back();
    await scene.tab.run((id) => client.approveFunction(id), await scene.tab.until(firstApproval));
    expect((await scene.answer()).status).toBe("DONE");
    expect(statuses(scene)).toEqual(["unknown", "success"]);
    expect(await scene.runs()).toEqual(["hold on /a", "pay on /a"]);
  });

  test("a second tab shows the turn, and leaves its calls and approvals to the first", async () => {
    const scene = await stage([calls("pay", "work")]);
    await scene.send();
    const id = await scene.tab.until(firstApproval);
    const copy = await scene.tab.duplicate();
    await scene.tab.run(() => sessionStorage.setItem("tabName", "first"));
    await copy.until(() => client.getSnapshot().elsewhere === "working");
    expect(await copy.run(firstApproval)).toBeUndefined();
    await scene.tab.run((it) => client.approveFunction(it), id);
    expect(await scene.answer(copy)).toMatchObject({ status: "DONE", content: "Done." });
    expect(await scene.log("run")).toMatchObject([
      { name: "pay", tab: "first" },
      { name: "work", tab: "first" },
    ]);
  });

  test("an approval is asked for again after a reload, and a declined call never runs", async () => {
    const scene = await stage([calls(["pay", { key: "yes" }]), calls(["pay", { key: "no" }])]);
    await scene.send();
    const id = await scene.tab.until(firstApproval);
    await scene.tab.reload();
    expect(await scene.tab.until(firstApproval)).toBe(id);
    expect(await scene.runs()).toEqual([]);
    await scene.tab.run((it) => client.approveFunction(it), id);
    await scene.tab.until(() => client.getSnapshot().approvals[0]?.arguments.key === "no");
    await scene.tab.run((it) => client.rejectFunction(it), await scene.tab.run(firstApproval));
    expect((await scene.answer()).status).toBe("DONE");
    expect(statuses(scene)).toEqual(["success", "cancelled"]);
    expect(await scene.log("run")).toMatchObject([{ key: "yes" }]);
  });

  test("a stop signals the handler, and its late result restarts nothing", async () => {
    const scene = await stage((text) => (text === "Go" ? [calls("hold", "work")] : ["Next."]));
    await scene.send();
    await scene.untilRun("hold on /a");
    await scene.tab.run(() => client.stop());
    expect((await scene.answer()).status).toBe("CANCELED");
    expect(await scene.log("abort")).toMatchObject([{ name: "hold" }]);
    await scene.tab.run(() => release("late"));
    expect(await scene.tab.run(async () => (await client.sendMessage("On")).content)).toBe("Next.");
    expect(scene.model.requests.map(({ userText }) => userText)).toEqual(["Go", "On"]);
    expect(statuses(scene)).toEqual(["cancelled", "cancelled"]);
    expect(await scene.runs()).toEqual(["hold on /a"]);
  });

  test("cut connections and lost answers lose and double nothing", async () => {
    const text = Array.from({ length: 12 }, (_, index) => `${index} `);
    const scene = await stage([calls("work"), { text, delayMs: 40 }]);
    const faults = ["mute", undefined, "cut", "drop"];
    scene.proxy.faultFor = ({ path }) => (path.endsWith("/turn") ? faults.shift() : undefined);
    await scene.send();
    expect(await scene.answer()).toMatchObject({ status: "DONE", content: text.join("") });
    expect(faults).toEqual([]);
    expect(scene.model.requests).toHaveLength(2);
    expect(await scene.runs()).toEqual(["work on /a"]);
  });

  test("a script that is interrupted reports its calls, and isn't run again", async () => {
    const code = "await rtcAgent.work({}); await rtcAgent.hold({}); await rtcAgent.work({});";
    const scene = await stage([calls(["script", { code }])]);
    await scene.send();
    await scene.untilRun("hold on /a");
    await scene.tab.go("/b");
    expect((await scene.answer()).parts[0].call).toMatchObject({
      status: "unknown",
      calls: [
        { functionName: "work", status: "success" },
        { functionName: "hold", status: "unknown" },
      ],
    });
    expect(await scene.runs()).toEqual(["work on /a", "hold on /a"]);
  });
});
