import { call, scriptedModel } from "pagehand/testing";
import { describe, expect, test } from "vitest";
import { defer } from "../../src/base/waiting.js";
import { effectOf } from "../../src/protocol/effect.js";
import { startAgent } from "./agents.js";
import { answering, connect, followUp, opening, PING, pageWith } from "./api.js";

const refund = (id) => ({ functionName: "refund", arguments: { id }, status: "success" });
const outcomesOf = ({ steps }) => steps[0].calls.map(({ outcome }) => outcome);

/** A turn that waits for the page to run `count` calls. */
async function waitFor(count, options = {}) {
  const model = scriptedModel([{ calls: Array(count).fill({ name: "ping" }) }, "Done."]);
  const user = connect(startAgent({ model, ...options }));
  const start = opening();
  const { turn } = await user.turn(start);
  const ids = turn.steps[0].calls.map(({ id }) => id);
  const report = (body) => user.ask("POST", "/progress", { ...start.ids, ...body });
  return { model, user, start, turn, ids, report };
}

test("a message from another tab ends each call with what the page last reported", async () => {
  const { model, user, start, ids, report } = await waitFor(6);
  const script = { logs: [], calls: [refund(1), refund(2)] };
  const calls = {
    [ids[1]]: { state: "awaiting-approval", script },
    [ids[2]]: { state: "running", script },
    [ids[3]]: { state: "awaiting-approval" },
    [ids[4]]: { state: "queued" },
  };
  await report({ ...answering(start), progress: { sequence: 1, calls } });
  await user.turn(followUp(start));

  const outcomes = outcomesOf((await user.read(start)).turns[0]);
  expect(outcomes.map(effectOf).join(" ")).toBe(
    "done possibly-done possibly-done not-done not-done possibly-done",
  );
  expect(outcomes[1]).toMatchObject({ status: "cancelled", started: true, script });
  expect(outcomes[2]).toMatchObject({ status: "unknown", note: expect.any(String), script });
  const told = model.requests[1].messages.find(({ role }) => role === "tool").results;
  expect(told[1].content).toContain("refund");
});

test("a report reaches watchers, resumes nothing, and is cut to size", async () => {
  const { model, user, start, ids, report } = await waitFor(1, { limits: { resultBytes: 2_000 } });
  const watching = await user.open("/watch", start.ids);
  const script = { logs: [], calls: Array.from({ length: 500 }, (_, id) => refund(id)) };
  await report({ progress: { sequence: 2, calls: { [ids[0]]: { state: "running", script } } } });
  await expect.poll(() => watching.turn?.reported).toBe(2);
  const { progress } = watching.turn.steps[0].calls[0];
  expect(progress.state).toBe("running");
  expect(JSON.stringify(progress).length).toBeLessThan(2_000);

  const late = await report({
    progress: { sequence: 1, calls: { [ids[0]]: { state: "queued" } } },
  });
  expect(late.turn.revision).toBe(watching.turn.revision);
  expect((await report({})).turn.revision).toBe(watching.turn.revision);
  expect((await report(answering(start))).turn.status).toBe("WAITING");
  expect(model.requests).toHaveLength(1);
  expect((await user.turn(start.ids)).turn.status).toBe("DONE");
});

test.each([
  ["journal", ["possibly-done", "not-done"]],
  ["another journal", ["possibly-done", "possibly-done"]],
])("a stop that has sealed %s ends its calls as %j", async (journal, effects) => {
  const { user, start, ids } = await waitFor(2);
  const { turn } = await user.stop({ ...start.ids, sealed: { journal, started: [ids[0]] } });
  expect(outcomesOf(turn).map(effectOf)).toEqual(effects);
});

test("a stop while a server tool runs leaves it possibly done, and the calls after it not done", async () => {
  const began = defer();
  const handler = () => new Promise(() => began.resolve());
  const tools = [{ name: "ship", description: "Ships", handler }];
  const model = scriptedModel([{ calls: [{ name: "ship" }, { name: "ship" }, { name: "ping" }] }]);
  const user = connect(startAgent({ model, tools }));
  const start = opening();
  await user.open("/turn", start);
  await began.promise;
  const { turn } = await user.stop(start.ids);
  expect(outcomesOf(turn).map(effectOf)).toEqual(["possibly-done", "not-done", "not-done"]);
});

describe("results that come with a new catalog", () => {
  const changed = (name) => pageWith([PING, { ...PING, name }], name);

  test("are kept when the budget is spent, and the turn ends with that error", async () => {
    const model = scriptedModel([call("ping")]);
    const user = connect(startAgent({ model, limits: { tokensPerDayPerUser: 1 } }));
    const start = opening();
    await user.turn(start);
    const { turn } = await user.turn({ ...answering(start), page: changed("more") });
    expect([turn.status, turn.error.code]).toEqual(["ERROR", "daily_budget"]);
    expect(outcomesOf(turn)).toEqual([{ status: "success", result: "pong" }]);
  });

  test("are kept when the catalog is refused, and the turn waits", async () => {
    const { user, start } = await waitFor(1, { limits: { catalogFunctions: 1 } });
    expect((await user.turn({ ...answering(start), page: changed("more") })).status).toBe(413);
    const [turn] = (await user.read(start)).turns;
    expect([turn.status, outcomesOf(turn)[0].result]).toEqual(["WAITING", "pong"]);
  });
});
