import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

function createServer() {
  const server = new McpServer({ name: "newest", version: "1" });
  server.registerTool("hello", {}, () => ({ content: [{ type: "text", text: "Hello" }] }));
  return server;
}

serveStdio(createServer, { legacy: "reject" });
