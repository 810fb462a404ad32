import { expect, test } from "vitest";
import { describeScenes } from "./describe-scenes.js";
import { calls } from "./scene.js";

const part = (name) => `[part~="${name}"]`;

describeScenes((stage) => {
  async function openChat(steps) {
    const scene = await stage(steps, { element: true });
    const { tab } = scene;
    await tab.click(part("launcher"));
    await expect.poll(() => tab.texts(`${part("input")}:focus`)).toHaveLength(1);
    return { ...scene, shows: (selector) => expect.poll(() => tab.texts(selector)) };
  }

  test("a typed message is approved by a click, and answered on the next page", async () => {
    const { tab, model, runs, shows } = await openChat([
      calls("pay", ["leave", { to: "/b" }]),
      "Paid **in full**.",
    ]);
    await tab.type("pay it");
    await tab.press("Shift", "Enter");
    await tab.type("now");
    await tab.press("Enter");
    await tab.click(part("approve"));
    await tab.until(() => location.pathname === "/b");
    await shows(`${part("assistant-message")} strong`).toEqual(["in full"]);
    expect(model.requests[0].userText).toBe("pay it\nnow");
    expect(await runs()).toEqual(["pay on /a", "leave on /a"]);
  });

  test("Stop ends a turn, a draft survives a reload, and Escape closes the panel", async () => {
    const { tab, answer, untilRun, shows } = await openChat([calls("hold")]);
    await tab.type("wait");
    await tab.click(part("send"));
    await untilRun("hold on /a");
    await tab.click(part("stop"));
    expect((await answer()).status).toBe("CANCELED");

    await tab.click(part("input"));
    await tab.type("later");
    await tab.reload();
    await expect.poll(() => tab.withElements(part("input"), ([it]) => it?.value)).toBe("later");
    await tab.click(part("input"));
    await tab.press("Escape");
    await shows(`${part("launcher")}:focus`).toHaveLength(1);
    await shows(part("input")).toEqual([]);
  });
});
