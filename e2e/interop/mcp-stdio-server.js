import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "stdio-test", version: "1" });
server.registerTool("env", { inputSchema: { names: z.array(z.string()) } }, ({ names }) => ({
  content: [],
  structuredContent: { pid: process.pid, values: names.map((name) => process.env[name] ?? null) },
}));
server.registerTool("crash", {}, () => process.exit(1));
await server.connect(new StdioServerTransport());
