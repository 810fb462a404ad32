import { json } from "node:stream/consumers";
import { createAgentServer } from "pagehand/server";
import { describe, expect, test } from "vitest";
import { defer } from "../../src/base/waiting.js";
import { png } from "../support/sample-files.js";
import { serveMcp, startAgent, text, tool } from "./mcp-server.js";

describe("an MCP server's tools", () => {
  test("are called with checked arguments, and give each kind of result", async () => {
    const inputSchema = {
      type: "object",
      properties: { count: { $ref: "#/$defs/count" } },
      $defs: { count: { type: "integer", maximum: 5 } },
    };
    const image = { type: "image", data: png().toString("base64"), mimeType: "image/png" };
    const sheet = { type: "resource", resource: { uri: "file:///q1.xlsx?v=2", blob: "AA==" } };
    const mcp = await serveMcp([
      tool("double", {
        inputSchema,
        run: ({ count }) => ({ content: [], structuredContent: { count: 2 * count } }),
      }),
      tool("chart", { run: () => ({ content: [...text("Sales").content, image, sheet] }) }),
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
      {
        result: {
          text: "Sales",
          files: [
            { name: "image.png", mediaType: "image/png" },
            { name: "q1.xlsx", size: 1 },
          ],
        },
      },
      { status: "error", error: "No such order" },
      { status: "error", error: expect.stringContaining("Out of ink") },
    ]);
    expect(mcp.calls).toEqual(["double", "chart", "fails", "throws"]);
  });

  test("give both their text and their structured content, unless one repeats the other", async () => {
    const order = { id: 7, items: ["mug"] };
    const results = [
      { ...text("Only 2 of 5 were in stock."), structuredContent: order },
      { ...text(JSON.stringify(order, null, 2)), structuredContent: order },
      { ...text("Sent"), structuredContent: { result: "Sent" } },
      { ...text("Declined"), structuredContent: { retry: false }, isError: true },
    ];
    const mcp = await serveMcp(results.map((result, n) => tool(`t${n}`, { run: () => result })));
    const { ask } = startAgent({ shop: { url: mcp.url } });
    const outcomes = await ask("shop.t0", "shop.t1", "shop.t2", "shop.t3");
    expect(outcomes.map(({ result, error }) => result ?? error)).toEqual([
      { text: "Only 2 of 5 were in stock.", structuredContent: order },
      order,
      { result: "Sent" },
      'Declined\n{"retry":false}',
    ]);
  });

  test.each([
    [-32000, 200],
    [-32001, 200],
    [-32000, 500],
  ])("that answer error %i with HTTP %i fail with its message", async (code, status) => {
    const mcp = await serveMcp([tool("pay")]);
    const { ask, offered } = startAgent({ shop: { url: mcp.url } });
    await offered();
    mcp.intercept = async (request, response) => {
      if (request.method !== "POST") return;
      const { id } = await json(request);
      const reply = { jsonrpc: "2.0", id, error: { code, message: "Card declined" } };
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
    };
    expect(await ask("shop.pay")).toMatchObject([
      { status: "error", error: expect.stringContaining("Card declined") },
    ]);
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
    const schemas = [undefined, { type: "string" }, { anyOf: 5 }, { properties: { a: 5 } }];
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
    let firstEnds = defer();
    const annotations = { readOnlyHint: true };
    const mcp = await serveMcp([
      tool("first", { annotations, run: () => firstEnds.promise }),
      tool("second", { annotations }),
      tool("later"),
    ]);
    const wary = startAgent({ shop: { url: mcp.url } });
    const inOrder = wary.ask("shop.first", "shop.second");
    await expect.poll(() => mcp.calls).toContain("first");
    // An overlapping call would have been sent before this whole turn began.
    await wary.askAs(wary.connect(), "shop.later");
    firstEnds.resolve(text(""));
    await inOrder;
    expect(mcp.calls.splice(0)).toEqual(["first", "later", "second"]);

    firstEnds = defer();
    const trusting = startAgent({ shop: { url: mcp.url, trustReadOnlyHint: true } });
    const together = trusting.ask("shop.first", "shop.second");
    await expect.poll(() => mcp.calls.toSorted()).toEqual(["first", "second"]);
    firstEnds.resolve(text(""));
    await together;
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
    await expect.poll(() => signal?.aborted).toBe(false);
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

test.each([
  [{ "a.b": { command: "x" } }, /"a.b"/],
  [{ shop: {} }, /mcpServers.shop.url: .*command/],
  [{ shop: { command: "x", requireApproval: true } }, /mcpServers.shop: .*requireApproval/],
  [{ shop: { command: "x", env: { KEY: undefined } } }, /mcpServers.shop.env.KEY/],
])("a bad option is refused at once, by name (%#)", (mcpServers, message) => {
  expect(() => createAgentServer({ database: ":memory:", mcpServers })).toThrow(message);
});
