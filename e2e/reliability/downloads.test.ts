// The client fetches most of its code on use. These tests refuse those downloads.
import { expect, it } from "vitest";
import { calls, prepareStage, script } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const outcomes = (scene) => scene.results().map(({ result, code }) => result ?? code);

/** Refuses one part of the client, after `onRefusal`, until `allow()`. */
async function refuse({ context }, part, onRefusal = async () => {}) {
  const block = { count: 0, isOn: true, allow: () => Object.assign(block, { isOn: false }) };
  await context.route(`**/assets/${part}-*.js`, async (route) => {
    if (!block.isOn) return route.continue();
    await onRefusal();
    block.count++;
    await route.abort();
  });
  return block;
}

it.concurrent.for([
  ["asking", calls(["pay", { amount: 1 }], "search")],
  ["validation", calls(["count", { to: null }], "search")],
  ["scripts", { calls: [...script("await rtcAgent.search()").calls, ...calls("search").calls] }],
])(
  "without the part for %s, its call ends as not run and the next runs",
  async ([part, step], test) => {
    const scene = await stage([step], {
      test,
      options: () => ({ scripts: true }),
      setUp: () =>
        define("count", () => "counted", {
          parameters: { type: "object", properties: { to: { type: "number" } } },
        }),
    });
    await refuse(scene, part);
    await scene.tab.send("Go");
    await scene.completion();
    expect([outcomes(scene), scene.started()]).toEqual([["load_failed", "found"], ["search"]]);
    const [{ call }] = (await scene.tab.snapshot()).messages[1].parts;
    expect(call).toMatchObject({ status: "error", code: "load_failed" });
    expect(call.started).toBeUndefined();
  },
);

it("a server tool that nobody can be asked about doesn't run, and the turn fails", async () => {
  const ran = [];
  const refund = { name: "refund", description: "Refund", requiresApproval: true };
  const tools = [{ ...refund, handler: () => ran.push("refund") }];
  const scene = await stage([calls("refund")], { server: { tools } });
  await refuse(scene, "asking");
  await scene.tab.send("Refund");
  await until(() => scene.tab.run(() => client.getSnapshot().error?.code === "load_failed"));
  const answer = (await scene.tab.snapshot()).messages[1];
  expect([answer.status, answer.parts[0].call.status, ran]).toEqual(["ERROR", "cancelled", []]);
});

it("a call waits for its part for as long as the page is offline", async () => {
  const scene = await stage([calls(["pay", { amount: 1 }])]);
  const block = await refuse(scene, "asking", () => scene.context.setOffline(true));
  await scene.tab.send("Pay");
  // More tries than a page makes while it can reach its server. Being "online" cuts each pause short.
  await until(async () => {
    await scene.tab.run(() => dispatchEvent(new Event("online")));
    return block.count > 7;
  });
  expect(await scene.tab.snapshot()).toMatchObject({ offline: true, status: "working" });

  block.allow();
  const { invocationId } = await until(async () => {
    await scene.context.setOffline(false);
    return (await scene.tab.snapshot()).approvals[0];
  });
  expect(scene.started()).toEqual([]);
  await scene.tab.run((id) => client.approveFunction(id), invocationId);
  await scene.completion();
  expect(outcomes(scene)).toEqual(["paid 1"]);
});

it("with no part at all, a message shows at once and outlives its page", async () => {
  const scene = await stage([calls("search")]);
  const block = await refuse(scene, "runtime");
  const shown = await scene.tab.run(() => {
    window.send("Find it");
    return client.getSnapshot().messages[0];
  });
  expect(shown).toMatchObject({ content: "Find it", unsent: true });
  await scene.tab.go("/b");
  await until(async () => (await scene.tab.snapshot()).offline);
  expect((await scene.tab.snapshot()).messages[0]).toMatchObject({ content: "Find it" });

  block.allow();
  await scene.completion();
  expect(scene.started()).toEqual(["search"]);
});
