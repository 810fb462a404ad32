import { expect } from "vitest";
import { byHeader, startAgent } from "../server/agents.js";

/** A server whose console is open to all, and a way to read its views. `x-tenant` makes one staff. */
export function startConsole(options = {}) {
  function authorize({ headers }) {
    return headers.has("x-tenant") ? { tenant: headers.get("x-tenant") } : true;
  }
  const agent = startAgent({ authenticate: byHeader, console: { authorize }, ...options });

  async function view(path, { staffOf = undefined, ...query } = {}, connection = undefined) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const url = `http://localhost/console/api/${path}?${new URLSearchParams(given)}`;
    const headers = staffOf ? { "x-tenant": staffOf } : {};
    const response = await agent.fetch(new Request(url, { headers }), connection);
    const body = await response.json();
    expect(response.status, JSON.stringify(body)).toBe(200);
    return body;
  }

  async function titles(query = {}) {
    return (await view("conversations", query)).conversations.map(({ title }) => title);
  }

  return { agent, view, titles };
}
