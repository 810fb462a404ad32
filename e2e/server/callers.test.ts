import { AsyncLocalStorage } from "node:async_hooks";
import { join } from "node:path";
import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { byHeader, heldModel, signedInAs, startAgent, temporaryFolder } from "./agents.js";
import { connect, opening } from "./api.js";

/** What an app's `auth()` reads. */
const session = new AsyncLocalStorage();

test("a tool gets the user of the latest request", async () => {
  let role = "admin";
  const handler = (_params, _progress, { user }) => user.role;
  const tools = [{ name: "purge", description: "Purges", requiresApproval: true, handler }];
  const model = scriptedModel([call("purge"), "Done."]);
  const user = connect(startAgent({ model, tools, authenticate: () => ({ id: "ann", role }) }));
  const start = opening();
  await user.turn(start);
  role = "viewer";
  await user.turn({ ...start.ids, approved: [`${start.turnId}_0`] });
  expect(model.requests[1].results[0].result).toBe("viewer");
});

test("a server made in one user's request takes over another's turn in no request's context", async () => {
  const seen = [];
  const see = (where) => seen.push([where, session.getStore()]);
  const hooks = { onStart: () => see("hook") };
  const tools = [{ name: "whoami", description: "Who", hooks, handler: () => see("tool") }];
  const database = join(temporaryFolder(), "pagehand.db");
  const options = { database, tools, authenticate: byHeader };
  const stuck = heldModel();
  const first = startAgent({ ...options, model: stuck });
  const bob = connect(first, signedInAs("bob"));
  const start = opening();
  await bob.open("/turn", start);
  await expect.poll(() => stuck.signals).toHaveLength(1);
  await first.close();

  const model = scriptedModel(({ step }) => {
    see("model");
    return step === 0 ? call("whoami") : "Done.";
  });
  const second = session.run("ann", () => startAgent({ ...options, model }));
  expect((await bob.via(second).watch(start.ids)).turn.status).toBe("DONE");
  expect(seen).toEqual(["model", "hook", "tool", "model"].map((where) => [where, undefined]));
});

test("a turn that another user's request ends hears of it in its own context", async () => {
  const model = heldModel();
  const agent = startAgent({ model, authenticate: byHeader });
  await session.run("bob", () => connect(agent, signedInAs("bob")).open("/turn", opening()));
  await expect.poll(() => model.signals).toHaveLength(1);
  const heard = new Promise((resolve) => {
    model.signals[0].addEventListener("abort", () => resolve(session.getStore()));
  });
  await session.run("admin", () => agent.deleteUser("bob"));
  expect(await heard).toBe("bob");
});
