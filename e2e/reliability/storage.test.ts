import { describe, expect, it } from "vitest";
import { calls, gate, PLAIN_HOST, prepareStage } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const statuses = (scene) => scene.results().map(({ status }) => status);

const denied = (...names) => `() => {
  for (const name of ${JSON.stringify(names)})
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}`;

describe.each([
  ["no IndexedDB", { before: denied("indexedDB") }],
  ["no localStorage", { before: denied("localStorage") }],
  ["no Web Locks", { before: () => delete Navigator.prototype.locks }],
  ["a plain-HTTP origin", { host: PLAIN_HOST }],
])("with %s", (_, settings) => {
  it("a turn outlives its pages, a duplicate only watches, and nothing runs twice", async () => {
    const scene = await stage([calls("leave"), calls("hold"), calls("on_b")], settings);
    expect(await scene.tab.run(() => isSecureContext)).toBe(!settings.host);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    const copy = await scene.tab.duplicate();
    await scene.tab.reload();
    expect(await scene.completion()).toMatchObject({ tab: "first", status: "DONE" });
    await until(async () => (await copy.snapshot()).messages[1].content === "Done.");
    expect(scene.started()).toEqual(["leave", "hold", "on_b"]);
    expect(statuses(scene)).toEqual(["success", "unknown", "success"]);
  });
});

it("works for the life of a page with no storage at all, and repeats nothing after it", async () => {
  const before = denied("indexedDB", "localStorage", "sessionStorage");
  const scene = await stage([({ userText }) => calls(userText)], { before });
  await scene.tab.send("search");
  await scene.completion();
  await scene.tab.send("hold");
  await scene.untilStarted("hold");
  await scene.tab.reload();
  await scene.tab.send("on_a");
  await scene.completion(1);
  expect(scene.started()).toEqual(["search", "hold", "on_a"]);
});

it("shows an unfinished turn, and can stop it, with no sessionStorage", async () => {
  const scene = await stage([calls("hold")], { before: denied("sessionStorage") });
  await scene.tab.send("Go");
  await scene.untilStarted("hold");
  await scene.tab.reload();
  await until(async () => (await scene.tab.snapshot()).messages[1].parts[0]);
  await scene.tab.run(() => client.stop());
  expect(await scene.completion()).toMatchObject({ status: "CANCELED" });
  expect(scene.started()).toEqual(["hold"]);
});

describe("full storage", () => {
  it("leaves a result that sessionStorage has no room for to the journal", async () => {
    const setUp = () => define("big", () => "x".repeat(40_000));
    const scene = await stage([calls("big", "hold")], { setUp });
    await scene.tab.run(() => {
      sessionStorage.room = "x".repeat(5_000);
      for (let size = 2 ** 22, index = 0; size >= 1; index++) {
        try {
          sessionStorage[index] = "x".repeat(size);
        } catch {
          size /= 2;
        }
      }
      sessionStorage.removeItem("room");
    });
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await scene.tab.reload();
    await scene.completion();
    expect(scene.results()[0].result).toHaveLength(40_000);
    expect(scene.started()).toEqual(["big", "hold"]);
  });

  it("says that a call didn't run when its claim can't be stored, and runs the next", async () => {
    const first = gate(calls("search"));
    const scene = await stage([first, calls("search")]);
    await scene.tab.send("Go");
    await first.reached;
    await scene.tab.run(() => {
      IDBObjectStore.prototype.put = function () {
        this.transaction.abort();
      };
    });
    first.open();
    await scene.completion();
    expect(scene.results()).toMatchObject([{ code: "storage_failed" }, { result: "found" }]);
    expect(scene.started()).toEqual(["search"]);
  });
});

describe("storage cleared in mid-turn", () => {
  async function clear({ tab }, storageTypes) {
    const origin = await tab.run(() => location.origin);
    await tab.devtools.send("Storage.clearDataForOrigin", { origin, storageTypes });
  }

  it("costs one step's calls when the journal goes, and not the rest of the turn", async () => {
    const first = gate(calls("search"));
    const scene = await stage([first, calls("on_a")]);
    await scene.tab.send("Go");
    await first.reached;
    await clear(scene, "indexeddb");
    first.open();
    await scene.completion();
    expect([statuses(scene), scene.started()]).toEqual([["unknown", "success"], ["on_a"]]);
  });

  it("doesn't repeat a call whose claim was erased", async () => {
    const scene = await stage([calls("hold")]);
    await scene.tab.send("Go");
    await scene.untilStarted("hold");
    await clear(scene, "indexeddb");
    await scene.tab.reload();
    await scene.completion();
    expect([statuses(scene), scene.started()]).toEqual([["unknown"], ["hold"]]);
  });

  it("survives an app that clears sessionStorage", async () => {
    const setUp = () => define("wipe", () => sessionStorage.clear());
    const scene = await stage([calls("wipe", "leave"), calls("on_b")], { setUp });
    await scene.tab.send("Go");
    await scene.completion();
    expect(statuses(scene)).toEqual(["success", "success", "success"]);
    expect((await scene.tab.snapshot()).messages).toHaveLength(2);
  });

  it("ends an anonymous visitor's turn with an error when their secret goes", async () => {
    const setUp = () => define("wipe", () => localStorage.clear());
    const scene = await stage([({ userText }) => calls(userText)], { setUp });
    await scene.tab.send("wipe");
    expect(await scene.tab.run(() => reply)).toBe("user_changed");
    await scene.tab.send("search");
    expect(await scene.completion()).toMatchObject({ status: "DONE" });
    expect(scene.started()).toEqual(["wipe", "search"]);
  });
});
