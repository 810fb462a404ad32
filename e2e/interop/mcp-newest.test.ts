import { fileURLToPath } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, ProtocolError, Server } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../support/listen.js";
import { startAgent, text, tool } from "./mcp-server.js";

/** The newest SDK's server over HTTP, set to refuse every older protocol. */
async function serveNewest(tools) {
  function createServer() {
    const capabilities = { tools: { listChanged: true } };
    const server = new Server({ name: "newest", version: "1" }, { capabilities });
    server.setRequestHandler("tools/list", () => ({
      tools: tools.map(({ run, ...rest }) => rest),
    }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      tools.find(({ name }) => name === params.name).run(params.arguments, mcpReq),
    );
    return server;
  }
  const handler = createMcpHandler(createServer, { legacy: "reject" });
  const headers = [];
  const answer = (request) => {
    headers.push(Object.fromEntries(request.headers));
    return handler.fetch(request);
  };
  const http = await listen(getRequestListener(answer, { overrideGlobalObjects: false }));
  onTestFinished(() => http.close());
  return { url: http.url, notify: handler.notify, headers };
}

describe("an MCP server that speaks only the newest protocol", () => {
  test("gives results and errors, and gets the arguments that it wants as headers", async () => {
    const region = { type: "string", "x-mcp-header": "Region" };
    const mcp = await serveNewest([
      tool("fails", { run: () => Promise.reject(new ProtocolError(-32000, "Out of ink")) }),
      tool("where", {
        inputSchema: { type: "object", properties: { region } },
        run: (args) => text(args.region),
      }),
    ]);
    const { ask } = startAgent({ shop: { url: mcp.url } });
    expect(
      await ask("shop.fails", { name: "shop.where", arguments: { region: "eu" } }),
    ).toMatchObject([
      { status: "error", error: expect.stringContaining("Out of ink") },
      { result: "eu" },
    ]);
    expect(mcp.headers.at(-1)["mcp-param-region"]).toBe("eu");
  });

  test("is heard when it announces a change", async () => {
    const tools = [tool("old")];
    const mcp = await serveNewest(tools);
    const { offered } = startAgent({ shop: { url: mcp.url } });
    expect(await offered()).toEqual(["shop_old"]);
    tools[0] = tool("new");
    mcp.notify.toolsChanged();
    await expect.poll(offered).toEqual(["shop_new"]);
  });

  test("has its call cancelled by a stop", async () => {
    let signal: AbortSignal;
    const run = (_, request) => {
      signal = request.signal;
      return new Promise(() => {});
    };
    const mcp = await serveNewest([tool("slow", { run })]);
    const { client } = startAgent({ shop: { url: mcp.url } });
    void client.sendMessage('[{"name":"shop.slow"}]');
    await expect.poll(() => signal?.aborted).toBe(false);
    await client.stop();
    await expect.poll(() => signal.aborted).toBe(true);
  });

  test("works over stdio", async () => {
    const script = fileURLToPath(new URL("mcp-newest-stdio-server.js", import.meta.url));
    const { ask } = startAgent({ local: { command: process.execPath, args: [script] } });
    expect(await ask("local.hello")).toMatchObject([{ result: "Hello" }]);
  });
});
