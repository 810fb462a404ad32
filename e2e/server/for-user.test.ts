import { AsyncLocalStorage } from "node:async_hooks";
import { AgentError } from "pagehand/server";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { until } from "../support/until.js";
import { byHeader, heldModel, problemLogger, signedInAs, startAgent } from "./agents.js";
import { answering, answerOf, connect, followUp, opening } from "./api.js";
import { PROTOCOLS, sayHello } from "./protocols.js";
import { describeStores } from "./stores.js";

function tool(name, definition = {}) {
  return { name, description: `Does ${name}.`, handler: vi.fn(() => name), ...definition };
}

const toolNames = ({ tools }) => tools.map(({ name }) => name);
const start = (options) => startAgent({ authenticate: byHeader, ...options });
const as = (agent, user) => connect(agent, signedInAs(user));
const saying = (text) => scriptedModel(() => text);

/** The real client, signed in as Ann. */
function startClient(options) {
  const agent = createTestAgent({ authenticate: () => "ann", logger: problemLogger(), ...options });
  onTestFinished(() => agent.close());
  return agent.client;
}

describe.each(PROTOCOLS)("under the %s protocol", (protocol) => {
  test("each user gets their own instructions, model and tools, and a visitor the server's", async () => {
    const [own, large] = [saying("Hi."), saying("Hello.")];
    const agent = start({
      allowAnonymous: true,
      model: own,
      instructions: "Serve anyone.",
      tools: [tool("look")],
      async forUser(user) {
        if (user?.id === "admin")
          return { instructions: "Serve the boss.", model: large, tools: [tool("wipe")] };
        return user && { instructions: "Serve a viewer.", tools: [] };
      },
    });
    for (const user of ["admin", "viewer", undefined])
      expect(await sayHello(agent, protocol, { user })).toBe("ok");

    const seen = [...large.requests, ...own.requests].map((request) => [
      request.system.match(/Serve .*/g),
      toolNames(request).filter((name) => /look|wipe/.test(name)),
    ]);
    expect(seen).toEqual([
      [["Serve the boss."], ["wipe"]],
      [["Serve a viewer."], []],
      [["Serve anyone."], ["look"]],
    ]);
    expect(large.requests).toHaveLength(1);
  });

  test("each user gets their own limits", async () => {
    const agent = start({
      limits: { messageCharacters: 3 },
      forUser: ({ id }) => (id === "pro" ? { limits: { messageCharacters: 5 } } : {}),
    });
    expect(await sayHello(agent, protocol, { user: "pro" })).toBe("ok");
    expect(await sayHello(agent, protocol, { user: "free" })).toBe("message_too_long");
  });

  test("a forUser that throws fails the message, and no model is asked", async () => {
    const model = saying("Hi.");
    const agent = start({ model, forUser: () => Promise.reject(new Error("down")) });
    expect(await sayHello(agent, protocol, { user: "ann" })).toBe("settings_failed");
    expect(model.requests).toEqual([]);
  });
});

test("a user's model can neither find, read about nor call another user's tool", async () => {
  const refund = tool("refund", { description: "Sends money back, quokka." });
  const calls = [
    { name: "search_docs", arguments: { query: "sends money back" } },
    { name: "read_docs", arguments: { path: "/AGENT.md" } },
    { name: "refund" },
  ];
  const model = scriptedModel(({ step }) => (step === 0 ? { calls } : "Done."));
  const agent = start({ model, forUser: ({ id }) => ({ tools: id === "admin" ? [refund] : [] }) });
  await as(agent, "admin").turn(opening("Send the money back"));
  expect(JSON.stringify(model.requests[1].results[0])).toContain("quokka");

  await as(agent, "viewer").turn(opening("Send the money back"));
  expect(JSON.stringify(model.requests.slice(2))).not.toContain("quokka");
  expect(model.requests[3].results[2].code).toBe("unknown_function");
  expect(refund.handler).toHaveBeenCalledOnce();
});

describe("a tool that its user has lost", () => {
  function withRole(tools) {
    const role = { isAdmin: true };
    return { role, forUser: () => ({ tools: role.isAdmin ? tools : [] }) };
  }

  test("while the model wrote its call doesn't run", async () => {
    const wipe = tool("wipe");
    const { role, forUser } = withRole([wipe]);
    const model = scriptedModel([
      () => {
        role.isAdmin = false;
        return call("wipe");
      },
      ({ results }) => results[0].code,
    ]);
    const answer = await startClient({ model, forUser }).sendMessage("Go");
    expect(answer.content).toBe("unknown_function");
    expect(wipe.handler).not.toHaveBeenCalled();
  });

  test("during the call before it doesn't run", async () => {
    const wipe = tool("wipe");
    const resign = tool("resign", { handler: () => Object.assign(role, { isAdmin: false }) });
    const { role, forUser } = withRole([resign, wipe]);
    const model = scriptedModel([{ calls: [{ name: "resign" }, { name: "wipe" }] }, "Done."]);
    await startClient({ model, forUser }).sendMessage("Go");
    expect(model.requests[1].results.map(({ status }) => status)).toEqual(["success", "error"]);
    expect(wipe.handler).not.toHaveBeenCalled();
  });

  test("while it waited for approval doesn't run", async () => {
    const wipe = tool("wipe", { requiresApproval: true });
    const { role, forUser } = withRole([wipe]);
    const model = scriptedModel([call("wipe"), ({ results }) => results[0].code]);
    const client = startClient({ model, forUser });
    client.on("function:awaiting-approval", ({ invocationId }) => {
      role.isAdmin = false;
      client.approveFunction(invocationId);
    });
    expect((await client.sendMessage("Go")).content).toBe("unknown_function");
    expect(model.requests[1].results[0].error).toContain("no longer available to this user");
    expect(wipe.handler).not.toHaveBeenCalled();
  });

  test("can't be undone until they have it again", async () => {
    const wipe = tool("wipe", { undo: vi.fn() });
    const { role, forUser } = withRole([wipe]);
    const client = startClient({ model: scriptedModel([call("wipe"), "Done."]), forUser });
    const { invocationId } = (await client.sendMessage("Go")).parts[0].call;
    role.isAdmin = false;
    expect((await client.undo(invocationId)).status).toBe("error");
    expect(wipe.undo).not.toHaveBeenCalled();
    role.isAdmin = true;
    expect((await client.undo(invocationId)).status).toBe("success");
  });

  test("isn't offered when the answer is written again", async () => {
    const { role, forUser } = withRole([tool("wipe")]);
    const model = saying("Hi.");
    const client = startClient({ model, forUser });
    await client.sendMessage("Go");
    role.isAdmin = false;
    await client.regenerate();
    expect(model.requests.map((request) => toolNames(request).includes("wipe"))).toEqual([
      true,
      false,
    ]);
  });
});

test("instructions that differ each time stay the same within a turn", async () => {
  let count = 0;
  const model = scriptedModel([call("look"), "Done.", "Again."]);
  const forUser = () => ({ instructions: `Credits: ${count++}`, tools: [tool("look")] });
  const client = startClient({ model, forUser });
  await client.sendMessage("Go");
  await client.sendMessage("Go");
  const [first, second, third] = model.requests;
  expect(second.system).toBe(first.system);
  expect(second.messages[1].stale).toBe(false);
  expect(third.system).not.toBe(first.system);
});

test("a user's limits hold for steps, rates and files", async () => {
  const limits = { steps: 2, turnsPerMinute: 1, fileBytes: 5 };
  const agent = start({
    model: scriptedModel(({ step }) => (step < 3 ? call("look") : "Done.")),
    tools: [tool("look")],
    forUser: ({ id }) => (id === "free" ? { limits } : undefined),
  });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const [free, pro] = [as(agent, "free"), as(agent, "pro")];
  expect((await free.turn(opening())).turn.error.code).toBe("step_limit");
  expect((await free.turn(opening())).error.code).toBe("rate_limited");
  expect((await free.ask("GET", "/files")).fileBytes).toBe(5);
  for (let count = 0; count < 2; count++)
    expect((await pro.turn(opening())).turn.status).toBe("DONE");
  expect((await pro.ask("GET", "/files")).fileBytes).toBe(10 * 2 ** 20);
});

describe("a forUser that fails", () => {
  test.each([
    ["hangs", () => new Promise(() => {}), "didn't answer"],
    ["throws an AgentError of a text", () => Promise.reject(new AgentError("No")), "statusCode"],
    ["returns null", () => null, "must return an object"],
    ["misspells a name", () => ({ tool: [] }), 'no option \\"tool\\"'],
    ["names no model", () => ({ model: "gpt" }), "is not a model"],
    ["gives an empty list of models", () => ({ model: [] }), "model must be"],
    [
      "gives a tool with no handler",
      () => ({ tools: [{ name: "a", description: "A" }] }),
      "handler",
    ],
    ["gives a bad limit", () => ({ limits: { steps: -1 } }), "limits.steps"],
    ["gives a limit of the whole server", () => ({ limits: { leaseMs: 5 } }), "same for all users"],
    ["gives an empty tenant", () => ({ tenant: "" }), "tenant must be"],
    ["gives a tenant with a NUL", () => ({ tenant: "a\0" }), "tenant must be"],
    ["names an unknown MCP server", () => ({ mcpTools: { crm: true } }), "isn't one of mcpServers"],
  ])("as it %s is explained in the log", async (_, forUser, reason) => {
    const [model, logger] = [saying("Hi."), problemLogger()];
    const client = startClient({ model, forUser, logger, limits: { forUserMs: 300 } });
    await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "settings_failed" });
    expect(model.requests).toEqual([]);
    expect(JSON.stringify(logger.lines)).toContain(reason);
  });

  test("in mid-turn ends the turn and keeps the page's result, and a retry goes on", async () => {
    let isDown = false;
    function forUser() {
      if (isDown) throw new Error("The role table is missing");
      return { instructions: "Be brief." };
    }
    const model = scriptedModel([call("save"), ({ results }) => `Saved ${results[0].result}.`]);
    const logger = problemLogger();
    const client = startClient({ model, forUser, logger });
    const save = vi.fn(() => {
      isDown = true;
      return 7;
    });
    client.registerFunction("save", save, { description: "Saves" });
    const error = await client.sendMessage("Go").catch((thrown) => thrown);
    expect(error.code).toBe("settings_failed");
    expect(error.message).not.toContain("role table");
    expect(JSON.stringify(logger.lines)).toContain("The role table is missing");

    isDown = false;
    expect((await client.retry()).content).toBe("Saved 7.");
    expect(model.requests[1].system).toContain("Be brief.");
    expect(save).toHaveBeenCalledOnce();
  });

  test("at an approval doesn't tell the model that the call was stopped", async () => {
    const wipe = tool("wipe", { requiresApproval: true });
    const forUser = vi.fn();
    const model = scriptedModel([call("wipe"), "Done."]);
    const client = startClient({ model, forUser, tools: [wipe] });
    client.on("function:awaiting-approval", ({ invocationId }) => {
      forUser.mockRejectedValue(new Error("down"));
      client.approveFunction(invocationId);
    });
    await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "settings_failed" });
    forUser.mockResolvedValue({});
    await client.retry();
    expect(model.requests[1].results).toMatchObject([
      { code: "not_run", error: expect.stringContaining("settings_failed") },
    ]);
    expect(wipe.handler).not.toHaveBeenCalled();
  });

  test("leaves the user able to read and to stop", async () => {
    const forUser = vi.fn();
    const ann = as(start({ forUser }), "ann");
    const request = opening("ping");
    await ann.turn(request);
    forUser.mockRejectedValue(new Error("down"));
    expect((await ann.read(request)).turns).toHaveLength(1);
    expect((await ann.stop(request.ids)).turn.status).toBe("CANCELED");
  });

  test("with an AgentError that has a status is passed on as it is", async () => {
    const refusal = { type: "permission_error", code: "no_plan", message: "Upgrade first." };
    const forUser = () => Promise.reject(new AgentError({ ...refusal, statusCode: 403 }));
    const reply = await as(start({ forUser }), "ann").turn(opening());
    expect(reply).toMatchObject({ status: 403, error: refusal });
  });
});

describe("a user that JSON would change", () => {
  class Member {
    id = "ann";
    since = new Date(0);
    get readOnly() {
      return true;
    }
  }
  const circular = { id: "ann" };
  circular.self = circular;

  test.each([
    ["user is an instance of Member, whose readOnly would be lost", new Member()],
    ["user.org.bans is an instance of Set", { id: "ann", org: { bans: new Set(["wipe"]) } }],
    ["user.bannedUntil is an instance of Date", { id: "ann", bannedUntil: new Date() }],
    ["user.spent.0 is Infinity", { id: "ann", spent: [Infinity] }],
    ["user.toJSON is a function", { id: "ann", toJSON: () => ({}) }],
    ["user.banned isn't enumerable", Object.defineProperty({ id: "ann" }, "banned", { value: 1 })],
    ["user.self is circular", circular],
  ])("never reaches forUser: %s", async (reason, user) => {
    const [forUser, logger] = [vi.fn(), problemLogger()];
    const client = startClient({ model: saying("Hi."), authenticate: () => user, forUser, logger });
    await expect(client.sendMessage("Go")).rejects.toMatchObject({
      code: "not_configured",
      message: expect.stringContaining(reason),
    });
    expect(JSON.stringify(logger.lines)).toContain(reason);
    expect(forUser).not.toHaveBeenCalled();
  });

  test("isn't one with undefined fields", async () => {
    const forUser = vi.fn();
    const authenticate = () => ({ id: 7, image: undefined, org: null, roles: ["admin"] });
    await startClient({ model: saying("Hi."), authenticate, forUser }).sendMessage("Go");
    expect(forUser).toHaveBeenCalledWith({ id: "7", org: null, roles: ["admin"] });
  });

  test("reaches tools as JSON where there is no forUser, with one warning", async () => {
    const [look, logger] = [tool("look"), problemLogger()];
    const model = scriptedModel([call("look"), "Done.", "Again."]);
    const client = startClient({ model, authenticate: () => new Member(), tools: [look], logger });
    await client.sendMessage("Go");
    await client.sendMessage("Go");
    expect(look.handler.mock.calls[0][2].user).toEqual({ id: "ann", since: new Date(0).toJSON() });
    expect(logger.lines).toMatchObject([{ message: expect.stringContaining("readOnly") }]);
  });

  test("is refused even there if JSON can't hold it", async () => {
    const client = startClient({ model: saying("Hi."), authenticate: () => ({ id: 1, org: 1n }) });
    await expect(client.sendMessage("Go")).rejects.toThrow("user.org is a bigint");
  });
});

test("the log has the message of what onTurnEnd throws", async () => {
  const logger = problemLogger();
  const onTurnEnd = () => Promise.reject(new Error("Billing is down"));
  await startClient({ model: saying("Hi."), onTurnEnd, logger }).sendMessage("Go");
  await until(() => logger.lines.length > 0);
  expect(JSON.stringify(logger.lines)).toContain("Billing is down");
});

test("forUser sees no request's context, and can't change the user that tools get", async () => {
  const request = new AsyncLocalStorage();
  const contexts = new Set();
  const whoami = tool("whoami", { handler: (_, __, { user }) => user.id });
  const agent = start({
    model: scriptedModel([call("whoami"), ({ results }) => results[0].result]),
    forUser(user) {
      contexts.add(request.getStore());
      user.id = "someone else";
      return { tools: [whoami] };
    },
  });
  const { turn } = await request.run("Ann's", () => as(agent, "ann").turn(opening()));
  expect(answerOf(turn)).toBe("ann");
  expect([...contexts]).toEqual([undefined]);
});

describeStores((createDatabase) => {
  const byTenant = (user) => ({ tenant: user.id.split("@")[1] });

  test("a server that takes a turn over gives it the same user's agent", async () => {
    const { database, query } = await createDatabase();
    const [held, next] = [heldModel(), scriptedModel([call("wipe"), "Done."])];
    const wipe = tool("wipe");
    const serving = (model) => ({
      database,
      forUser: ({ id }) => ({ instructions: `Serve ${id}.`, model, tools: [wipe], tenant: 7 }),
      limits: { leaseMs: 1_000 },
    });
    const first = start(serving(held));
    const request = opening();
    await as(first, "ann@acme").open("/turn", request);
    await until(() => held.signals.length === 1);
    await first.close();

    const { turn } = await as(start(serving(next)), "ann@acme").watch(request.ids);
    expect(answerOf(turn)).toBe("Done.");
    expect(next.requests[0].system).toContain("Serve ann@acme.");
    expect(wipe.handler.mock.calls[0][2].user).toEqual({ id: "ann@acme" });
    for (const table of ["conversations", "turns"])
      expect(await query(`select tenant from pagehand_${table}`)).toMatchObject([{ tenant: "7" }]);
    for (const table of ["conversations", "turns", "catalogs", "catalog_keys", "counters"])
      expect(JSON.stringify(await query(`select * from pagehand_${table}`))).not.toContain(
        "ann@acme",
      );
  });

  test("a tenant's users share one budget on every server, and spend nobody else's", async () => {
    const { database } = await createDatabase();
    const options = { database, forUser: byTenant, limits: { tokensPerDay: 10 } };
    const [one, two] = [start(options), start(options)];
    expect(await sayHello(one, "native", { user: "ann@acme" })).toBe("ok");
    expect(await sayHello(two, "native", { user: "bob@acme" })).toBe("daily_budget");
    expect(await sayHello(two, "native", { user: "loner" })).toBe("ok");
    expect(await sayHello(one, "native", { user: "other loner" })).toBe("daily_budget");
    expect(await sayHello(two, "native", { user: "cy@globex" })).toBe("ok");
  });

  test("a conversation takes its user's first tenant, and no other may continue it", async () => {
    const { database, query } = await createDatabase();
    let tenant = null;
    const ann = as(start({ database, forUser: () => ({ tenant }) }), "ann");
    const first = opening();
    await ann.turn(first);
    tenant = "acme";
    const second = followUp(first, "ping");
    await ann.turn(second);

    tenant = "globex";
    const { turn } = await ann.turn(answering(second));
    expect(turn).toMatchObject({ status: "ERROR", error: { code: "tenant_changed" } });
    for (const request of [followUp(first), { ...second.ids, retry: turn.revision }])
      expect((await ann.turn(request)).error.code).toBe("tenant_changed");
    expect(await query("select tenant from pagehand_conversations")).toMatchObject([
      { tenant: "acme" },
    ]);
  });
});

test("a tenant's budget may be its own size, and all tenants together have one too", async () => {
  const agent = start({
    limits: { tokensPerDay: 10, tokensPerDayAllTenants: 2_500 },
    model: {
      id: "costly",
      generate: async () => ({
        finish: "stop",
        parts: [{ type: "text", text: "Hi." }],
        usage: { inputTokens: 900, outputTokens: 100 },
      }),
    },
    forUser: ({ id }) => ({ tenant: id, limits: { tokensPerDay: 1_500 } }),
  });
  const endings = [];
  for (const user of ["acme", "acme", "acme", "globex", "globex"])
    endings.push(await sayHello(agent, "native", { user }));
  expect(endings).toEqual(["ok", "ok", "daily_budget", "ok", "daily_budget"]);
});
