import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { EmptyResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { defer } from "../../src/base/waiting.js";
import { serveMcp, startAgent, text, tool } from "./mcp-server.js";
import { authenticate } from "./start-server.js";

const mayHaveRun = { status: "unknown", error: expect.stringContaining("may have taken effect") };
const own = { name: "own", description: "Ours", handler: () => "ours" };

test.each([
  [{ progress: 300, total: 1_200 }, "Failed at 25%"],
  [{ progress: 300 }, "Failed after it began"],
])("a tool that fails after reporting %j is said to have %s", async (report, effect) => {
  const run = async (_, { sendNotification, sendRequest, _meta: { progressToken } }) => {
    const params = { progressToken, ...report };
    await sendNotification({ method: "notifications/progress", params });
    // Once the client has answered this, it has read the report.
    await sendRequest({ method: "ping" }, EmptyResultSchema);
    return { ...text("The disk is full."), isError: true };
  };
  const mcp = await serveMcp([tool("copy", { run })]);
  const [outcome] = await startAgent({ crm: { url: mcp.url } }).ask("crm.copy");
  expect(outcome.effect).toContain(effect);
});

describe("with headers for each user", () => {
  const whoami = tool("whoami", {
    run: (_, { sessionId, requestInfo }) => ({
      content: [],
      structuredContent: { sessionId, user: requestInfo.headers["x-user"] },
    }),
  });
  const signIn = { authenticate, allowAnonymous: true };
  const headers = (user) => user && { "x-user": user.id };
  const as = (agent, name, call = "crm.whoami") =>
    agent.askAs(agent.connect({ getToken: () => name }), call).then(([outcome]) => outcome);

  test("each has a session of their own, and one without headers has no tools", async () => {
    const mcp = await serveMcp([whoami]);
    const agent = startAgent({ crm: { url: mcp.url, headers } }, signIn);
    const [ann, bob, again] = await Promise.all(
      ["ann", "bob", "ann"].map((name) => as(agent, name)),
    );

    expect([ann.result.user, bob.result.user]).toEqual(["ann", "bob"]);
    expect(again).toEqual(ann);
    expect(bob.result.sessionId).not.toBe(ann.result.sessionId);
    expect(await agent.ask("crm.whoami")).toMatchObject([{ code: "unknown_function" }]);
    expect(mcp.sessions.size).toBe(2);
    await agent.close();
    await expect.poll(() => mcp.sessions.size).toBe(0);
  });

  test("a new token is used at once, and a withdrawn one ends access", async () => {
    const mcp = await serveMcp([whoami]);
    let token = "first";
    const agent = startAgent(
      { crm: { url: mcp.url, headers: (user) => user && token && { "x-user": token } } },
      signIn,
    );
    const { result } = await as(agent, "ann");
    token = "second";
    expect((await as(agent, "ann")).result).toEqual({ ...result, user: "second" });
    token = undefined;
    // With no word that it may have taken effect.
    expect(await as(agent, "ann")).toEqual({
      status: "error",
      code: "handler_error",
      error: expect.stringContaining("did not run"),
    });
    expect(mcp.calls).toHaveLength(2);
  });

  test("sessions are bounded, and making room cuts no call", async () => {
    const finish = defer();
    const mcp = await serveMcp([whoami, tool("slow", { run: () => finish.promise })]);
    const agent = startAgent({ crm: { url: mcp.url, headers, maxSessions: 2 } }, signIn);
    const slow = as(agent, "ann", "crm.slow");
    await expect.poll(() => mcp.calls).toEqual(["slow"]);
    for (const name of ["bob", "cy", "di", "bob"])
      expect((await as(agent, name)).result.user).toBe(name);

    finish.resolve(text("finished"));
    expect((await slow).result).toBe("finished");
    await expect.poll(() => mcp.sessions.size).toBe(2);
  });

  test("more users at once than sessions all get their own answers", async () => {
    const mcp = await serveMcp([whoami]);
    const names = ["ann", "bob", "cy", "di", "ed", "flo"];
    const allHaveCome = defer();
    const together = async (user) => {
      if (user?.id === names.at(-1)) allHaveCome.resolve();
      await allHaveCome.promise;
      return headers(user);
    };
    const agent = startAgent({ crm: { url: mcp.url, headers: together, maxSessions: 2 } }, signIn);
    const outcomes = await Promise.all(names.map((name) => as(agent, name)));
    expect(outcomes.map(({ result, error }) => result?.user ?? error)).toEqual(names);
    await expect.poll(() => mcp.sessions.size).toBe(2);
  });
});

describe("a server that fails", () => {
  test("to connect costs only its own tools, and comes back", async () => {
    const [up, down] = [await serveMcp([tool("a")]), await serveMcp([tool("b")])];
    down.intercept = (_, response) => response.writeHead(500).end("password=hunter2");
    const { offered, warnings } = startAgent(
      {
        up: { url: up.url },
        down: { url: down.url },
        missing: { command: "./no-such-mcp-server" },
      },
      { tools: [own] },
    );
    expect(await offered()).toEqual(["own", "up_a"]);
    expect(warnings).toContainEqual(
      expect.objectContaining({ server: "missing", cause: "ENOENT" }),
    );
    expect(warnings).toContainEqual(expect.objectContaining({ server: "down", cause: "HTTP 500" }));
    expect(JSON.stringify(warnings)).not.toContain("hunter2");

    down.intercept = undefined;
    await expect.poll(offered, { interval: 200 }).toEqual(["own", "up_a", "down_b"]);
  });

  test("to answer is waited for once, and not by every turn or user", async () => {
    const mcp = await serveMcp([tool("a")]);
    const answers = defer();
    mcp.intercept = () => answers.promise;
    const agent = startAgent(
      { slow: { url: mcp.url, waitMs: 100, headers: () => ({}) } },
      { authenticate, allowAnonymous: true, tools: [own] },
    );
    expect(await agent.offered()).toEqual(["own"]);
    expect(agent.warnings.splice(0)).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining("slow") }),
    );

    // Each wait for the tools sets a timer of `waitMs`.
    const timeouts = vi.spyOn(AbortSignal, "timeout");
    onTestFinished(() => timeouts.mockRestore());
    expect(await agent.ask("own")).toMatchObject([{ result: "ours" }]);
    await agent.askAs(agent.connect({ getToken: () => "ann" }), "own");
    expect(timeouts).not.toHaveBeenCalledWith(100);
    expect(agent.warnings).toEqual([]);
    answers.resolve();
    await expect.poll(agent.offered).toEqual(["own", "slow_a"]);
  });

  test("in mid-call isn't asked again, and the model hears that the call may have run", async () => {
    const finish = defer();
    const mcp = await serveMcp([
      tool("pay", { run: () => new Promise(() => {}) }),
      tool("slow", { run: () => finish.promise }),
    ]);
    const agent = startAgent({ shop: { url: mcp.url } });
    const bystander = agent.askAs(agent.connect(), "shop.slow");
    await expect.poll(() => mcp.calls).toEqual(["slow"]);
    const paying = agent.ask("shop.pay");
    await expect.poll(() => mcp.calls).toEqual(["slow", "pay"]);
    const response = mcp.responses.findLast(({ req }) => req.method === "POST");
    await expect.poll(() => response.headersSent).toBe(true);
    response.write("data: {", () => response.destroy());

    expect(await paying).toMatchObject([mayHaveRun]);
    finish.resolve(text("finished"));
    expect(await bystander).toMatchObject([{ result: "finished" }]);
    expect(mcp.calls).toEqual(["slow", "pay"]);
  });

  test("behind a proxy leaves the outcome unknown, and its error page private", async () => {
    const mcp = await serveMcp([tool("pay")]);
    const { ask, offered } = startAgent({ shop: { url: mcp.url } });
    await offered();
    mcp.intercept = (_, response) => response.writeHead(504).end("password=hunter2");
    const outcomes = await ask("shop.pay");
    expect(outcomes).toMatchObject([mayHaveRun]);
    expect(JSON.stringify(outcomes)).not.toContain("hunter2");
  });

  test("to reply before it closes the stream leaves the outcome unknown at once", async () => {
    const mcp = await serveMcp([tool("pay")]);
    const { ask, offered } = startAgent({ shop: { url: mcp.url } });
    await offered();
    mcp.intercept = (_, response) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).end(": working\n\n");
    expect(await ask("shop.pay")).toMatchObject([mayHaveRun]);
  }, 20_000);

  test("to keep a stream open, but numbers its events, is asked for the rest", async () => {
    const mcp = await serveMcp([tool("pay")]);
    const { ask, offered } = startAgent({ shop: { url: mcp.url } });
    await offered();
    let reply = null;
    mcp.intercept = async (request, response) => {
      const events = (body) =>
        response.writeHead(200, { "content-type": "text/event-stream" }).end(body);
      if (request.headers["last-event-id"] === "1") events(`data: ${JSON.stringify(reply)}\n\n`);
      if (request.method !== "POST") return;
      reply = { jsonrpc: "2.0", id: (await json(request)).id, result: text("paid") };
      events("id: 1\nretry: 1\ndata:\n\n");
    };
    expect(await ask("shop.pay")).toMatchObject([{ result: "paid" }]);
  });

  test("to remember the session gets a new one, and the call runs once", async () => {
    const mcp = await serveMcp([tool("pay")]);
    const { ask, offered } = startAgent({ shop: { url: mcp.url } });
    await offered();
    mcp.sessions.clear();
    expect(await ask("shop.pay")).toMatchObject([{ status: "success" }]);
    expect(mcp.calls).toEqual(["pay"]);
  });
});

describe("a stdio server", () => {
  const script = fileURLToPath(new URL("mcp-stdio-server.js", import.meta.url));
  const local = { command: process.execPath, args: [script], env: { GIVEN: "yes" } };
  const env = (...names) => ({ name: "local.env", arguments: { names } });

  test("gets the variables it is given and none of our keys, and ends with us", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-test");
    onTestFinished(() => vi.unstubAllEnvs());
    const { ask, close } = startAgent({ local });
    const [{ result }] = await ask(env("GIVEN", "OPENAI_API_KEY"));
    expect(result.values).toEqual(["yes", null]);
    await close();
    await expect
      .poll(() =>
        Promise.resolve()
          .then(() => process.kill(result.pid, 0))
          .catch(({ code }) => code),
      )
      .toBe("ESRCH");
  });

  test("that dies in a call is started again", async () => {
    const { ask } = startAgent({ local });
    const [before, crash, after] = await ask(env(), "local.crash", env());
    expect(crash).toMatchObject(mayHaveRun);
    expect(after.status).toBe("success");
    expect(after.result.pid).not.toBe(before.result.pid);
  });
});
