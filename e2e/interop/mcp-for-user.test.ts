import { expect, test } from "vitest";
import { serveMcp, startAgent, tool } from "./mcp-server.js";

test("forUser chooses MCP servers and their tools, and the rest can't be called", async () => {
  const crm = await serveMcp([tool("deals.read"), tool("deals.delete")]);
  const wiki = await serveMcp([tool("search")]);
  let mcpTools = null;
  const { ask, offered } = startAgent(
    { crm: { url: crm.url }, wiki: { url: wiki.url } },
    { forUser: () => (mcpTools ? { mcpTools } : {}) },
  );
  expect(await offered()).toEqual(["crm_deals_read", "crm_deals_delete", "wiki_search"]);
  mcpTools = { crm: true };
  expect(await offered()).toEqual(["crm_deals_read", "crm_deals_delete"]);

  mcpTools = { crm: ["deals.read"], wiki: false };
  expect(await offered()).toEqual(["crm_deals_read"]);
  const results = await ask("crm.deals_read", "crm.deals_delete", "wiki.search");
  expect(results.map(({ status, code }) => code ?? status)).toEqual([
    "success",
    "unknown_function",
    "unknown_function",
  ]);
  expect([crm.calls, wiki.calls]).toEqual([["deals.read"], []]);
});
