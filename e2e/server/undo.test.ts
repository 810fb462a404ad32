import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { deferred } from "../client/scene.js";
import { byHeader, signedInAs, startAgent } from "./agents.js";
import { connect, followUp, opening } from "./api.js";
import { describeStores, sqliteFile } from "./stores.js";

const RESULT = { code: "x".repeat(100_000) };
const callOf = ({ turn }) => turn.steps[0].calls[0];
const statusOf = ({ turn }) => Object.values(turn.undos)[0].status;

/** Two servers on one database, and a user whose first turn has called `book`. */
async function book({ database }, { undo = () => {}, limits = {} } = {}) {
  const undone = [];
  const tool = {
    name: "book",
    description: "Books",
    zodSchema: z.object({ on: z.date() }),
    handler: () => RESULT,
    undo(given, context) {
      undone.push({ ...given, user: context.user });
      return undo();
    },
  };
  const model = scriptedModel(({ step, userText }) =>
    userText === "Book" && step === 0 ? call("book", { on: "2030-01-02T00:00:00Z" }) : "Done.",
  );
  const start = (tools) => startAgent({ database, model, tools, limits, authenticate: byHeader });
  const first = start([tool]);
  const ann = connect(first, signedInAs("ann"));
  const request = opening("Book");
  const reply = await ann.turn(request);
  const press = (user) =>
    user.ask("POST", "/undo", { callId: callOf(reply).id, runOnServer: true });
  return { ann, first, second: start([tool]), start, request, reply, press, undone, model };
}

describeStores((create) => {
  test("a server tool's undo runs once over two servers, with its params, whole result and user", async () => {
    const { ann, second, request, reply, press, undone, model } = await book(await create());
    expect(callOf(reply).undo.status).toBe("available");
    expect(JSON.stringify(reply.turn).length).toBeLessThan(RESULT.code.length);

    await Promise.all([ann, ann.via(second), ann, ann.via(second)].map(press));
    expect(statusOf(await press(ann))).toBe("undone");
    expect(undone).toEqual([
      { params: { on: new Date("2030-01-02") }, result: RESULT, user: { id: "ann" } },
    ]);
    await ann.via(second).turn(followUp(request));
    expect(model.requests.at(-1).messages.at(-1).context).toMatch(/- book .*: undone\./);
  });

  test("a slow undo renews its hold, and is unknown once its server has closed", async () => {
    const started = deferred();
    const undo = () => started.resolve() ?? new Promise(() => {});
    const scene = await book(await create(), { undo, limits: { leaseMs: 3_000 } });
    const { ann, first, second, press, undone } = scene;
    void press(ann).catch(() => {});
    await started.promise;
    const { report } = await press(ann.via(second));
    await expect
      .poll(async () => (await press(ann.via(second))).report.at)
      .toBeGreaterThan(report.at);
    expect(statusOf(await press(ann.via(second)))).toBe("running");

    await first.close();
    await expect.poll(async () => statusOf(await press(ann.via(second)))).toBe("unknown");
    expect(undone).toHaveLength(1);
  });
});

test("nobody else can undo a call, a page can't report a server tool's undo, and a missing tool uses nothing up", async () => {
  const { ann, first, start, reply, press, undone } = await book(sqliteFile());
  expect((await press(connect(first, signedInAs("bob")))).status).toBe(404);

  const tally = { total: 1, undone: 1, failed: 0, unknown: 0, missing: 0, problems: [] };
  const report = { run: 1, token: "t", sequence: 0, isRunning: false, tally };
  const forged = await ann.ask("POST", "/undo", { callId: callOf(reply).id, report });
  expect(callOf(forged).undo.status).toBe("available");

  expect((await press(ann.via(start([])))).refusal.code).toBe("unknown_function");
  expect(undone).toEqual([]);
  expect(statusOf(await press(ann))).toBe("undone");
});
