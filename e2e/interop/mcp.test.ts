import { fileURLToPath } from "node:url";
import { createAgentServer } from "pagehand/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { defer } from "../../src/protocol/waiting.js";
import { serveMcp, startAgent, text, tool } from "./mcp-server.js";
import { authenticate } from "./start-server.js";

const mayHaveRun = { status: "unknown", error: expect.stringContaining("may have taken effect") };
const own = { name: "own", description: "Ours", handler: () => "ours" };

describe("an MCP server's tools", () => {
  test("are called with checked arguments, and give each kind of result", async () => {
    const inputSchema = {
      type: "object",
      properties: { count: { $ref: "#/$defs/count" } },
      $defs: { count: { type: "integer", maximum: 5 } },
    };
    const image = { type: "image", data: "AA==", mimeType: "image/png" };
    const mcp = await serveMcp([
      tool("double", {
        inputSchema,
        run: ({ count }) => ({ content: [], structuredContent: { count: 2 * count } }),
      }),
      tool("chart", { run: () => ({ content: [...text("Sales").content, image] }) }),
      tool("fails", { run: () => ({ ...text("No such order"), isError: true }) }),
      tool("throws", { run: () => Promise.reject(new Error("Out of ink")) }),
    ]);
    const { ask } = startAgent({ shop: { url: mcp.url } });
    const double = (count) => ({ name: "shop_double", arguments: { count } });

    expect(
      await ask(double(2), double(9), "shop.chart", "shop.fails", "shop.throws"),
    ).toMatchObject([
      { status: "success", result: { count: 4 } },
      { code: "invalid_arguments" },
      { result: "Sales\n(image left out: only text is passed on)" },
      { status: "error", error: "No such order" },
      { status: "error", error: expect.stringContaining("Out of ink") },
    ]);
    expect(mcp.calls).toEqual(["double", "chart", "fails", "throws"]);
  });

  test("are searched, not listed, when there are many", async () => {
    const filler = Array.from({ length: 116 }, (_, index) => tool(`filler_${index}`));
    const mcp = await serveMcp([...filler, tool("merge_branch")]);
    const { ask, offered, model } = startAgent({
      git: { url: mcp.url, description: "Repositories" },
    });

    expect(await offered()).toEqual([]);
    expect(model.requests[0].system).toContain("Repositories");
    const [found, called] = await ask(
      { name: "search_docs", arguments: { query: "merge a branch" } },
      { name: "call_function", arguments: { name: "git.merge_branch" } },
    );
    expect(JSON.stringify(found)).toContain("git.merge_branch");
    expect(called.result).toBe("merge_branch");
  });

  test("each get a legal name of their own", async () => {
    const names = [
      "files.read",
      "files/read",
      "files_read",
      "読む",
      "書く",
      `${"x".repeat(70)}1`,
      `${"x".repeat(70)}2`,
    ];
    const mcp = await serveMcp(names.map((name) => tool(name)));
    const { ask, offered } = startAgent({ fs: { url: mcp.url } });
    const given = await offered();
    expect(given[2]).toBe("fs_files_read");
    expect((await ask(...given)).map(({ result }) => result)).toEqual(names);
  });

  test("that can't be used cost only themselves, and are logged", async () => {
    const schemas = [undefined, { type: "string" }, { anyOf: 5 }, { properties: { "a b": {} } }];
    const bad = schemas.map((inputSchema, index) => tool(`bad${index}`, { inputSchema }));
    const mcp = await serveMcp([...bad, null, tool("good", { outputSchema: { $ref: "nowhere" } })]);
    const { offered, warnings } = startAgent({ shop: { url: mcp.url } });
    expect(await offered()).toEqual(["shop_good"]);
    expect(warnings.map(({ tool }) => tool)).toEqual(["bad0", "bad1", "bad2", "bad3"]);
  });

  test("outside the allow-list can't be called", async () => {
    const mcp = await serveMcp([tool("files.read"), tool("wipe")]);
    const { ask } = startAgent({ fs: { url: mcp.url, tools: ["files.read"] } });
    expect(await ask("fs.files_read", "fs.wipe")).toMatchObject([
      { status: "success" },
      { code: "unknown_function" },
    ]);
  });

  test.each([
    [true, ["shop.look", "shop.wipe"], []],
    [({ readOnlyHint }) => !readOnlyHint, ["shop.wipe"], ["look"]],
  ])(
    "wait for approval as the config says, whatever they claim (%#)",
    async (requiresApproval, held, ran) => {
      const mcp = await serveMcp([
        tool("look", { annotations: { readOnlyHint: true } }),
        tool("wipe"),
      ]);
      const { ask, client } = startAgent({
        shop: { url: mcp.url, requiresApproval, trustReadOnlyHint: true },
      });
      const asked = [];
      client.on("function:awaiting-approval", ({ invocationId, functionName }) => {
        asked.push(functionName);
        client.rejectFunction(invocationId);
      });
      await ask("shop.look", "shop.wipe");
      expect([asked, mcp.calls]).toEqual([held, ran]);
    },
  );

  test("that claim to be read-only overlap only if that is trusted", async () => {
    const second = defer();
    const annotations = { readOnlyHint: true };
    const mcp = await serveMcp([
      tool("first", { annotations, run: () => second.promise }),
      tool("second", { annotations, run: () => second.resolve(text("overlapped")) ?? text("") }),
    ]);
    const wary = startAgent({ shop: { url: mcp.url } }, { limits: { handlerMs: 200 } });
    expect((await wary.ask("shop.first", "shop.second"))[0].code).toBe("timeout");

    await second.promise;
    Object.assign(second, defer());
    const trusting = startAgent({ shop: { url: mcp.url, trustReadOnlyHint: true } });
    expect((await trusting.ask("shop.first", "shop.second"))[0].result).toBe("overlapped");
  });

  test("are cancelled by a stop", async () => {
    let signal: AbortSignal;
    const run = (_, extra) => {
      signal = extra.signal;
      return new Promise(() => {});
    };
    const mcp = await serveMcp([tool("slow", { run })]);
    const { client } = startAgent({ shop: { url: mcp.url } });
    void client.sendMessage('[{"name":"shop.slow"}]');
    await expect.poll(() => signal).toBeDefined();
    await client.stop();
    await expect.poll(() => signal.aborted).toBe(true);
  });

  test("follow the server's announcement of a change", async () => {
    const mcp = await serveMcp([tool("old")]);
    const { offered } = startAgent({ shop: { url: mcp.url } });
    expect(await offered()).toEqual(["shop_old"]);
    mcp.tools = [tool("new")];
    const [{ server }] = mcp.sessions.values();
    await expect.poll(() => server.sendToolListChanged().then(offered)).toEqual(["shop_new"]);
  });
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
    expect(mcp.sessions.size).toBe(0);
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
    expect((await as(agent, "ann")).error).toContain("did not run");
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

    expect(await agent.ask("own")).toMatchObject([{ result: "ours" }]);
    await agent.askAs(agent.connect({ getToken: () => "ann" }), "own");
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

test.each([
  [{ "a.b": { command: "x" } }, /"a.b"/],
  [{ shop: {} }, /mcpServers.shop.url: .*command/],
  [{ shop: { command: "x", requireApproval: true } }, /mcpServers.shop: .*requireApproval/],
  [{ shop: { command: "x", env: { KEY: undefined } } }, /mcpServers.shop.env.KEY/],
])("a bad option is refused at once, by name (%#)", (mcpServers, message) => {
  expect(() => createAgentServer({ database: ":memory:", mcpServers })).toThrow(message);
});
