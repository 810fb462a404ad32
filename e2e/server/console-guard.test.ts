import express from "express";
import { createAgentServer, createRouteHandlers } from "pagehand/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { silentLogger } from "../support/agent.js";
import { listen } from "../support/listen.js";
import { pingModel, problemLogger, startAgent } from "./agents.js";
import { connect, opening, withFiles } from "./api.js";
import { startConsole } from "./console-api.js";

const OPEN = { authorize: () => true };

const ask = (agent, path, init = {}) => agent.fetch(new Request(`http://localhost${path}`, init));

/** Stores a turn with a file, and gives a request for each of the console's routes. */
async function everyRoute(agent) {
  const user = connect(agent);
  const { file } = await user.upload("<script>alert(1)</script>", {
    name: "page.html",
    type: "text/html",
  });
  const turn = withFiles(opening("Private words"), file);
  await user.turn(turn);
  const conversation = `api/conversations/${turn.conversationId}`;
  const tables = ["overview", "conversations", "functions", "gaps"];
  const paths = [
    "",
    "assets/console.js",
    "api/session",
    "api/budgets",
    ...tables.flatMap((name) => [`api/${name}`, `api/${name}.csv`]),
    `api/matches?conversations=${turn.conversationId}&q=private`,
    conversation,
    `${conversation}/turns/${turn.turnId}/case`,
    `${conversation}/files/${file.id}`,
    "api/users/ann",
    "api/users/ann/export",
  ];
  return [
    ...paths.map((path) => ({ method: "GET", path: `/console/${path}` })),
    { method: "GET", path: "/console" },
    { method: "DELETE", path: "/console/api/users/ann" },
  ];
}

const startWith = (console, options = {}) =>
  startAgent({ authenticate: () => "ann", console, ...options });

test("without the option, every route is 404", async () => {
  const agent = startWith(undefined);
  for (const { method, path } of await everyRoute(agent))
    expect((await ask(agent, path, { method })).status, path).toBe(404);
});

test("only true and { tenant } open a route, and a mistake is logged", async () => {
  let answer = null;
  const logger = problemLogger();
  const agent = startWith({ authorize: () => answer() }, { logger });
  const routes = await everyRoute(agent);
  const wrong = [
    ...[undefined, null, false, 1, "true", "acme", {}, [], ["acme"]],
    ...[{ tenant: undefined }, { tenant: null }, { tenant: "" }, { tenant: 7 }, { tenant: ["a"] }],
    { id: "ann", tenant: "acme" },
    new Response("Sign in", { status: 401 }),
  ];
  const failing = [
    () => Promise.reject(new Error("No")),
    () => {
      throw true;
    },
  ];
  for (answer of [...wrong.map((value) => async () => value), ...failing]) {
    for (const { method, path } of routes) {
      const response = await ask(agent, path, { method });
      expect([response.status, (await response.json()).error.code], path).toEqual([
        403,
        "console_forbidden",
      ]);
    }
  }
  expect(logger.lines.map(({ message }) => message.split(/[;,]/)[0])).toEqual(
    expect.arrayContaining(["console.authorize must give true", "console.authorize threw"]),
  );

  answer = () => true;
  for (const { method, path } of routes)
    expect((await ask(agent, path, { method })).status, path).toBe(200);
});

test("no answer can be framed, cached or read by another origin, whatever allowedOrigins says", async () => {
  const agent = startWith(OPEN, { allowedOrigins: ["*", "https://app.example.com"] });
  const routes = [...(await everyRoute(agent)), { method: "GET", path: "/console/api/nothing" }];
  const origin = "https://app.example.com";
  const foreign = [{ origin }, { origin: "null" }, { "sec-fetch-site": "same-site" }];

  for (const { method, path } of routes.filter(({ path }) => path.includes("/api/"))) {
    for (const headers of foreign)
      expect((await ask(agent, path, { method, headers })).status, path).toBe(403);
    const preflight = await ask(agent, path, { method: "OPTIONS", headers: { origin } });
    expect([preflight.status, preflight.headers.get("access-control-allow-origin")]).toEqual([
      403,
      null,
    ]);
  }
  for (const { method, path } of routes) {
    const { headers } = await ask(agent, path, { method, headers: { origin: "http://localhost" } });
    expect(Object.fromEntries(headers), path).toMatchObject({
      "cache-control": "no-store",
      "content-security-policy": expect.stringContaining("default-src 'none'"),
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
    });
    expect([...headers.keys()].filter((name) => name.startsWith("access-control"))).toEqual([]);
  }
  const page = await ask(agent, "/console", { headers: { "sec-fetch-site": "cross-site" } });
  expect(page.status).toBe(200);
  expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  expect(page.headers.get("content-security-policy")).not.toContain("unsafe");
});

test("a stored page is only ever a download", async () => {
  const agent = startWith(OPEN);
  const { path } = (await everyRoute(agent)).find(({ path }) => path.includes("/files/"));
  const response = await ask(agent, path);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": 'attachment; filename="page.html"',
    "content-security-policy": "sandbox; default-src 'none'",
  });
  expect(await response.text()).toBe("<script>alert(1)</script>");
});

test("behind a proxy that changes the Host, its own page can still delete", async () => {
  const agent = startWith(OPEN);
  await connect(agent).turn(opening());
  const headers = { origin: "https://app.example.com", "sec-fetch-site": "same-origin" };
  const response = await ask(agent, "/console/api/users/ann", { method: "DELETE", headers });
  expect(await response.json()).toMatchObject({ conversations: 1 });
});

/** Fetches the page and all that it names, as a browser would resolve them. */
async function expectPageAt(url, fetchPage) {
  const html = await (await fetchPage(url)).text();
  const addresses = Array.from(html.matchAll(/(?:src|href)="(.*?)"/g), ([, address]) => address);
  expect(addresses).toHaveLength(3);
  for (const address of addresses) {
    const asset = new URL(address, url);
    expect((await fetchPage(asset)).status, asset.href).toBe(200);
    expect((await fetchPage(new URL("../api/session", asset))).status).toBe(200);
  }
}

test("it works where Express mounts it, with and without a final slash", async () => {
  const site = await listen(express().use("/my/agent", startWith(OPEN).listener));
  onTestFinished(() => site.close());
  await expectPageAt(`${site.url}/my/agent/console`, fetch);
  await expectPageAt(`${site.url}/my/agent/console/`, fetch);
});

test("it works through route handlers, and never redirects", async () => {
  vi.stubEnv("NODE_ENV", "production");
  onTestFinished(() => void vi.unstubAllEnvs());
  const options = { database: ":memory:", model: pingModel(), logger: silentLogger, console: OPEN };
  const { GET, getServer } = createRouteHandlers(options);
  onTestFinished(() => getServer().close());
  await expectPageAt("http://localhost/agent/console", (url) => GET(new Request(url)));
});

test("a chat that is mounted below /console/api stays the chat", async () => {
  const agent = startWith({ authorize: () => false });
  expect((await ask(agent, "/console/api/chat/v1/conversations")).status).toBe(200);
  expect((await ask(agent, "/console/healthz")).status).toBe(200);
  expect((await ask(agent, "/console/api/users/healthz")).status).toBe(403);
});

test("it serves no file but its own", async () => {
  const agent = startWith(OPEN);
  for (const name of ["..%2Findex.js", "..%5Cindex.js", "missing.js", "console.js%00"])
    expect((await ask(agent, `/console/assets/${name}`)).status, name).toBe(404);
});

test.each([
  ["overview?from=yesterday", "from must be a day, such as 2027-03-04."],
  ["overview?to=2027-02-30", "to must be a day"],
  ["gaps?from=2027-03-05&to=2027-03-04", "from (2027-03-05) can't be later than to (2027-03-04)."],
  ["functions?from=1970-01-01&to=2027-01-01", "at most 3660 days"],
  [
    "overview.csv?tennant=acme",
    'There is no parameter "tennant". This route takes from, to, tenant.',
  ],
  ["overview?tenant=a&tenant=b", "tenant can be given only once."],
  ["conversations?limit=many", "limit must be a whole number from 1 to 200."],
  ["conversations?limit=201", "limit must be a whole number from 1 to 200."],
  ["conversations?ending=failed", "ending must be one of DONE, CANCELED, ERROR."],
  ["conversations?gapKind=thumbs-down", "gapKind and gapKey must be given together."],
  ["conversations?q=a%00", "q can't hold a NUL."],
  ["conversations?cursor=nonsense", "cursor"],
  ["conversations.csv?cursor=nonsense", "cursor"],
])("%s is refused with its cause", async (path, message) => {
  const response = await startConsole().owner.send(path);
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toContain(message);
});

test.each([
  [true, "console must be an object."],
  [{}, "console needs authorize"],
  [{ authorise: () => true }, 'There is no option "console.authorise"'],
  [
    { ...OPEN, prices: { input: 3, output: 15 } },
    'console.prices["input"] must be { input, output',
  ],
  [{ ...OPEN, prices: { m: { input: "3", output: 1 } } }, '["m"].input must be a number'],
  [{ ...OPEN, currency: "€" }, "console.currency must be a code"],
])("the option %j is refused at once", (console, message) => {
  expect(() => createAgentServer({ console })).toThrow(message);
});
