import { describe, expect, it } from "vitest";
import { calls, prepareStage, script } from "./support/stage.js";
import { until } from "./support/tab.js";

const stage = prepareStage();
const pay = (amount) => ["pay", { amount }];
const outcomes = (scene) => scene.results().map(({ result, code }) => result ?? code);

async function pending(tab, count = 1) {
  return until(async () => {
    const { approvals } = await tab.snapshot();
    return approvals.length === count && approvals;
  });
}
const approve = (tab, { invocationId }, options = {}) =>
  tab.run((...args) => client.approveFunction(...args), invocationId, options);
const reject = (tab, { invocationId }, options = {}) =>
  tab.run((...args) => client.rejectFunction(...args), invocationId, "Too much", options);

describe("a page's function", () => {
  it("runs once when approved and never when declined, both answered at once", async () => {
    const scene = await stage([calls(pay(1), pay(2))]);
    await scene.tab.send("Pay");
    const asked = await pending(scene.tab, 2);
    expect(asked.map((approval) => approval.arguments)).toEqual([{ amount: 1 }, { amount: 2 }]);
    const answers = await scene.tab.run(
      ([yes, no]) => [
        client.rejectFunction(no.invocationId, "Too much"),
        client.approveFunction(yes.invocationId),
        client.approveFunction(yes.invocationId),
      ],
      asked,
    );
    expect(answers).toEqual([true, true, false]);
    await scene.completion();
    expect([outcomes(scene), scene.started()]).toEqual([["paid 1", "declined"], ["pay"]]);
    expect(scene.results()[1].error).toContain("Too much");
  });

  it("still waits after a reload, past the handler timeout, and in no other tab", async () => {
    const options = () => ({ limits: { handlerMs: 100 } });
    const scene = await stage([calls("search", pay(1))], { options });
    await scene.tab.send("Pay");
    const before = await pending(scene.tab);
    await scene.tab.reload();
    expect(await pending(scene.tab)).toEqual(before);
    const copy = await scene.tab.duplicate();
    // It says so only once it has decided that it is a duplicate.
    await until(async () => (await copy.snapshot()).elsewhere === "working");
    expect((await copy.snapshot()).approvals).toEqual([]);
    expect(await approve(copy, before[0])).toBe(false);
    expect((await scene.tab.snapshot()).status).toBe("awaiting-approval");
    expect([scene.started(), scene.model.requests.length]).toEqual([["search"], 1]);
    await approve(scene.tab, before[0]);
    await scene.completion();
    expect(outcomes(scene)).toEqual(["found", "paid 1"]);
  });

  it("is held by confirm, and by a policy that says so or throws, which waives nothing", async () => {
    const options = () => ({
      async approvalPolicy({ functionName }) {
        if (functionName === "on_a") throw new Error("No idea");
        return functionName === "search";
      },
    });
    const setUp = () => {
      define("refund", () => "refunded", { confirm: async ({ id }) => `Refund ${id}?` });
      define("free", () => "free");
    };
    const step = calls("free", ["refund", { id: 7 }], "search", "on_a", pay(1));
    const scene = await stage([step], { options, setUp });
    await scene.tab.send("Go");
    const asked = await pending(scene.tab, 4);
    expect(asked.map(({ functionName }) => functionName).sort()).toEqual([
      "on_a",
      "pay",
      "refund",
      "search",
    ]);
    expect(asked[0].question).toBe("Refund 7?");
    for (const approval of asked.reverse()) await approve(scene.tab, approval);
    await scene.completion();
    expect(scene.started()).toEqual(["free", "refund", "search", "on_a", "pay"]);
  });

  it("can't be approved after a stop", async () => {
    const scene = await stage([calls(pay(1))]);
    await scene.tab.send("Pay");
    const [{ invocationId }] = await pending(scene.tab);
    const late = (id) => client.stop() && client.approveFunction(id);
    expect(await scene.tab.run(late, invocationId)).toBe(false);
    expect(await scene.completion()).toMatchObject({ status: "CANCELED" });
    expect(scene.started()).toEqual([]);
  });

  it("doesn't run when approved after a stop that this tab never heard of", async () => {
    const before = () => Object.assign(BroadcastChannel.prototype, { postMessage() {} });
    const scene = await stage([calls(pay(1))], { before });
    await scene.tab.send("Pay");
    const [approval] = await pending(scene.tab);
    const second = await scene.open("second");
    await until(async () => (await second.snapshot()).status === "working");
    await second.run(() => client.stop());
    expect(await approve(scene.tab, approval)).toBe(true);
    expect(await scene.tab.run(() => reply)).toMatchObject({ status: "CANCELED" });
    await scene.completion(1);
    expect(scene.started()).toEqual([]);
  });

  it("is declined by a new message, which goes to the model", async () => {
    const scene = await stage([({ userText }) => (userText === "Pay" ? calls(pay(1)) : "Fine.")]);
    await scene.tab.send("Pay");
    await pending(scene.tab);
    await scene.tab.send("No, wait");
    expect(await scene.completion(1)).toMatchObject({ content: "Fine." });
    expect([outcomes(scene), scene.started()]).toEqual([["declined"], []]);
  });
});

describe("a server tool", () => {
  async function stageTool(step, definition, settings = {}) {
    const ran = [];
    const handler = ({ id }) => `voided ${id} (${ran.push(id)})`;
    const tools = [{ name: "void", description: "Voids an invoice", handler, ...definition }];
    const scene = await stage([step], { ...settings, server: { tools } });
    await scene.tab.send("Void");
    return { ...scene, ran };
  }
  const both = calls(["void", { id: 1 }], ["void", { id: 2 }]);

  it("shows its arguments and question, and keeps an answer through a reload", async () => {
    const scene = await stageTool(both, { confirm: ({ id }) => `Void ${id}?` });
    const [first, second] = await pending(scene.tab, 2);
    expect(first).toMatchObject({ arguments: { id: 1 }, question: "Void 1?" });
    await approve(scene.tab, first);
    await scene.tab.reload();
    await expect.poll(async () => (await scene.tab.snapshot()).approvals).toEqual([second]);
    await reject(scene.tab, second);
    await scene.completion();
    expect([outcomes(scene), scene.ran]).toEqual([["voided 1 (1)", "declined"], [1]]);
  });

  it("is held by the page's policy", async () => {
    const options = () => ({ approvalPolicy: (call) => call.arguments.id === 2 });
    const scene = await stageTool(both, {}, { options });
    const [approval] = await pending(scene.tab);
    expect(approval.arguments).toEqual({ id: 2 });
    await reject(scene.tab, approval);
    await scene.completion();
    expect(scene.ran).toEqual([1]);
  });

  it("never runs after a stop", async () => {
    const scene = await stageTool(both, { requiresApproval: true });
    const [first] = await pending(scene.tab, 2);
    await approve(scene.tab, first);
    await scene.tab.run(() => client.stop());
    expect(await scene.completion()).toMatchObject({ status: "CANCELED" });
    expect(scene.ran).toEqual([]);
  });
});

describe("in a script", () => {
  const options = () => ({ scripts: true });
  const payAll = script(`
    const all = await Promise.allSettled([1, 2, 3].map((amount) => rtcAgent.pay({ amount })));
    return all.map(({ value }) => value ?? "no");`);

  it("each call waits, and one answer can cover the rest of that script only", async () => {
    const scene = await stage([payAll, payAll], { options });
    await scene.tab.send("Pay");
    await reject(scene.tab, (await pending(scene.tab))[0]);
    const [second] = await pending(scene.tab);
    expect(second).toMatchObject({ arguments: { amount: 2 }, scriptId: expect.any(String) });
    await approve(scene.tab, second, { forScript: true });
    const [again] = await pending(scene.tab);
    expect(again.arguments).toEqual({ amount: 1 });
    await reject(scene.tab, again, { forScript: true });
    await scene.completion();
    expect(outcomes(scene)).toEqual([
      ["no", "paid 2", "paid 3"],
      ["no", "no", "no"],
    ]);
  });

  it.each([
    ["a stop", (tab) => tab.run(() => client.stop()), "CANCELED"],
    ["a reload", (tab) => tab.reload(), "DONE"],
  ])("%s withdraws the question", async (_, interrupt, status) => {
    const scene = await stage([payAll], { options });
    await scene.tab.send("Pay");
    const [approval] = await pending(scene.tab);
    await interrupt(scene.tab);
    expect(await approve(scene.tab, approval)).toBe(false);
    expect(await scene.completion()).toMatchObject({ status });
    expect(scene.started()).toEqual([]);
  });
});
