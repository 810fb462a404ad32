import { randomUUID } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createTestAgent, scriptedModel } from "pagehand/testing";
import { onTestFinished } from "vitest";
import { listen } from "../support/listen.js";

const PAGE = 50;

export const text = (value) => ({ content: [{ type: "text", text: value }] });

/** A tool that answers with its own name, unless it has another `run`. */
export const tool = (name, fields = {}) => ({
  name,
  description: `Does ${name}`,
  inputSchema: { type: "object" },
  run: () => text(name),
  ...fields,
});

/** The official SDK's server over HTTP, with sessions. `intercept` may take a request over. */
export async function serveMcp(tools, port = 0) {
  const sessions = new Map();
  const mcp = { tools, sessions, calls: [], responses: [], intercept: undefined };

  async function open() {
    const server = new Server(
      { name: "test", version: "1" },
      { capabilities: { tools: { listChanged: true } } },
    );
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const from = Number(params?.cursor ?? 0);
      const nextCursor = from + PAGE < mcp.tools.length ? String(from + PAGE) : undefined;
      return { tools: mcp.tools.slice(from, from + PAGE), nextCursor };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
      mcp.calls.push(params.name);
      return mcp.tools.find(({ name }) => name === params.name).run(params.arguments, extra);
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { server, transport }),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await server.connect(transport);
    return transport;
  }

  const http = await listen(async (request, response) => {
    mcp.responses.push(response);
    await mcp.intercept?.(request, response);
    if (response.writableEnded) return;
    const id = request.headers["mcp-session-id"];
    const transport = id ? sessions.get(id)?.transport : await open();
    if (transport) await transport.handleRequest(request, response);
    else response.writeHead(404).end();
  }, port);
  onTestFinished(() => http.close());
  return Object.assign(mcp, http);
}

/** An agent whose model makes the calls that it is asked to. `ask` resolves with their results. */
export function startAgent(mcpServers, options = {}) {
  const model = scriptedModel(({ userText, step, results }) =>
    step === 0 && userText !== "[]" ? { calls: JSON.parse(userText) } : JSON.stringify(results),
  );
  const warnings = [];
  const logger = {
    info() {},
    error() {},
    warn: (fields, message) => warnings.push({ ...fields, message }),
  };
  // A loaded machine may take longer than the default to load the SDK.
  const patient = Object.entries(mcpServers).map(([name, mcp]) => [
    name,
    { waitMs: 30_000, ...mcp },
  ]);
  const agent = createTestAgent({
    model,
    logger,
    mcpServers: Object.fromEntries(patient),
    ...options,
    // Tests poll by taking turns, which on a slow machine would run into the rate limit.
    limits: { turnsPerMinute: 0, ...options.limits },
  });
  onTestFinished(() => agent.close());

  async function askAs(client, ...calls) {
    const asked = calls.map((call) => (typeof call === "string" ? { name: call } : call));
    return JSON.parse((await client.sendMessage(JSON.stringify(asked))).content);
  }
  const ask = (...calls) => askAs(agent.client, ...calls);
  /** The tools that a turn begun now is given, without the three built-in ones. */
  const offered = async () => {
    await ask();
    return model.requests
      .at(-1)
      .tools.slice(0, -3)
      .map(({ name }) => name);
  };
  return { ...agent, model, warnings, ask, askAs, offered };
}
