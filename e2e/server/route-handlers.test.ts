import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRouteHandlers } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { silentLogger } from "../support/agent.js";

afterEach(() => vi.unstubAllEnvs());

/** What evaluating a route's module does. */
function loadRoute(options = {}, route = {}) {
  const model = scriptedModel([]);
  return createRouteHandlers(
    { model, database: ":memory:", logger: silentLogger, ...options },
    route,
  );
}

async function health({ GET, getServer }) {
  const server = getServer();
  onTestFinished(() => server.close());
  return (await GET(new Request("http://localhost/agent/healthz"))).status;
}

const isOpen = async (server) => (await server.fetch(new Request("http://localhost/healthz"))).ok;

test("nothing starts before the first request, which passes its work to waitUntil", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-route-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const database = join(folder, "agent.db");
  const waitUntil = vi.fn();
  const route = loadRoute({ database }, { waitUntil });
  expect(existsSync(database)).toBe(false);
  expect(await health(route)).toBe(200);
  expect(existsSync(database)).toBe(true);
  expect(waitUntil).toHaveBeenCalledWith(expect.any(Promise));
});

test.each([
  ["in development, an edited route closes the server before it", "development", {}, false],
  ["a route of another name leaves it open", "development", { name: "support" }, true],
  ["in production, so does any route", "production", {}, true],
])("%s", async (_title, environment, route, staysOpen) => {
  vi.stubEnv("NODE_ENV", environment);
  const first = loadRoute();
  const server = first.getServer();
  expect(await health(first)).toBe(200);
  expect(first.getServer()).toBe(server);

  expect(await health(loadRoute({}, route))).toBe(200);
  expect(await isOpen(server)).toBe(staysOpen);
  expect(await health(first)).toBe(200);
});

test("a misspelt option throws as the route is loaded", () => {
  expect(() => loadRoute({ modell: "x" })).toThrow('no option "modell"');
  expect(() => loadRoute({}, { after() {} })).toThrow('no option "after"');
});
