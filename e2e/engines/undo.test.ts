// What only a browser can show: that an undo's input outlives its page, and is taken by one tab.
import { expect, test } from "vitest";
import { describeScenes } from "./describe-scenes.js";
import { calls } from "./scene.js";

/** Runs in the page. The undo of `hold` never ends. Each start of an undo is noted. */
function defineShip() {
  client.registerFunction("ship", ({ key }) => `label ${key}`, {
    description: "Ships",
    undo({ params, result }) {
      localStorage.undone = `${localStorage.undone ?? ""}${result}; `;
      return params.key === "hold" && new Promise(() => {});
    },
  });
}

const undo = (id) => client.undo(id);
const undone = () => localStorage.undone;
const shipping = (...keys) => [
  calls([
    "script",
    { code: `for (const key of ${JSON.stringify(keys)}) await rtcAgent.ship({ key });` },
  ]),
];

describeScenes((stage) => {
  async function ship(...keys) {
    const scene = await stage(shipping(...keys));
    await scene.tab.run(defineShip);
    await scene.send();
    return { ...scene, id: (await scene.answer()).parts[0].call.invocationId };
  }

  test("a script is undone on a later page, and an undo that a reload cuts off isn't run again", async () => {
    const { tab, id } = await ship("a", "hold", "c");
    await tab.go("/b");
    expect(await tab.run(undo, id)).toMatchObject({ code: "unknown_function" });
    await tab.run(defineShip);
    await tab.run((it) => void client.undo(it), id);
    await tab.until(() => localStorage.undone?.includes("hold"));
    await tab.reload();
    await tab.until(() => client.getSnapshot().messages[1]?.parts[0].call.undo.unknown === 1);

    const copy = await tab.duplicate();
    await Promise.all([tab, copy].map((each) => each.run(defineShip)));
    for (const outcome of await Promise.all([tab, copy].map((each) => each.run(undo, id))))
      expect(outcome.undo).toMatchObject({ undone: 2, unknown: 1, remaining: 0 });
    expect(await tab.run(undone)).toBe("label c; label hold; label a; ");
  });
});
