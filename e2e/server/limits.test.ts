import { once } from "node:events";
import { createConnection } from "node:net";
import { createAgentServer } from "pagehand/server";
import { call, scriptedModel } from "pagehand/testing";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../support/listen.js";
import { byHeader, heldModel, pingModel, signedInAs, startAgent } from "./agents.js";
import { answering, connect, opening, PING, pageWith } from "./api.js";

// The clock stands still, so that no test straddles the end of a minute or a day.
beforeEach(() => vi.setSystemTime("2090-01-01T23:00:20Z"));
afterEach(() => vi.useRealTimers());

async function statuses(users) {
  const seen = [];
  for (const user of users) seen.push((await user.turn(opening())).status);
  return seen;
}

describe("rates", () => {
  test("by default a user's 31st turn in a minute is told when to come back", async () => {
    const user = connect(startAgent());
    expect(await statuses(Array(30).fill(user))).toEqual(Array(30).fill(200));
    const { status, headers, error } = await user.turn(opening());
    expect([status, headers.get("retry-after"), error.code]).toEqual([429, "40", "rate_limited"]);
    vi.setSystemTime("2090-01-01T23:01:00Z");
    expect(await statuses([user])).toEqual([200]);
  });

  test("a repeated request, a result and a stop aren't turns", async () => {
    const user = connect(startAgent({ limits: { turnsPerMinute: 1 } }));
    const start = opening("ping");
    for (const body of [start, start, answering(start)])
      expect((await user.turn(body)).status).toBe(200);
    expect((await user.stop(start)).status).toBe(200);
    expect((await user.stop(opening())).status).toBe(429);
  });

  test("a user who is refused doesn't use up the share of their address", async () => {
    const agent = startAgent({ limits: { turnsPerMinute: 1, turnsPerMinutePerAddress: 2 } });
    const [ann, bob] = [0, 1].map(() => connect(agent, { address: "192.0.2.1" }));
    expect(await statuses([ann, ann, ann, bob])).toEqual([200, 429, 429, 200]);
  });

  const proxy = "10.0.0.1";
  test.each([
    ["one address", ["192.0.2.1"], ["::ffff:192.0.2.1"], 429],
    ["two addresses", ["192.0.2.1"], ["192.0.2.2"], 200],
    ["one IPv6 network", ["2001:db8::1"], ["2001:db8::ffff:2"], 429],
    ["unknown addresses", [], [], 429],
    ["a peer that claims to forward", ["192.0.2.1", "192.0.2.8"], ["192.0.2.1", "192.0.2.9"], 429],
    ["two clients of a trusted proxy", [proxy, "192.0.2.8"], [proxy, "192.0.2.9"], 200],
    [
      "two clients of two trusted proxies",
      [proxy, "192.0.2.8, 10.0.0.2"],
      [proxy, "192.0.2.9, 10.0.0.2"],
      200,
    ],
    [
      "a proxy's client that claims to forward",
      [proxy, "192.0.2.1, 192.0.2.8:1"],
      [proxy, "192.0.2.2, 192.0.2.8:2"],
      429,
    ],
  ])("of two new visitors from %s", async (_, first, second, expected) => {
    const agent = startAgent({
      trustedProxies: ["10.0.0.0/8"],
      limits: { turnsPerMinutePerAddress: 1 },
    });
    const visitors = [first, second].map(([address, forwarded]) =>
      connect(agent, { address, headers: forwarded ? { "x-forwarded-for": forwarded } : {} }),
    );
    expect(await statuses(visitors)).toEqual([200, expected]);
  });

  test("catalog uploads have a rate of their own", async () => {
    const user = connect(startAgent({ limits: { catalogsPerMinute: 1 } }));
    const upload = async (name) =>
      (await user.turn(opening("Hi", pageWith([{ ...PING, name }], name)))).status;
    expect([await upload("a"), await upload("a"), await upload("b")]).toEqual([200, 200, 429]);
  });
});

describe("daily budgets", () => {
  test("a user's tokens run out until the next UTC day, and others' don't", async () => {
    const agent = startAgent({ authenticate: byHeader, limits: { tokensPerDayPerUser: 10 } });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
    expect(await statuses([ann, bob])).toEqual([200, 200]);
    const { status, headers, error } = await ann.turn(opening());
    expect([status, headers.get("retry-after"), error.code]).toEqual([429, "3580", "daily_budget"]);
    vi.setSystemTime("2090-01-02T00:00:00Z");
    expect(await statuses([ann])).toEqual([200]);
  });

  test("a new visitor secret brings no new tokens", async () => {
    const agent = startAgent({ limits: { tokensPerDayPerUser: 10 } });
    const visitors = ["192.0.2.1", "192.0.2.1", "192.0.2.2"].map((address) =>
      connect(agent, { address }),
    );
    expect(await statuses(visitors)).toEqual([200, 429, 200]);
  });

  test("a turn that has begun takes no further step once they are spent", async () => {
    const model = pingModel();
    const user = connect(startAgent({ model, limits: { tokensPerDay: 10 } }));
    const start = opening("ping");
    await user.turn(start);
    const { turn } = await user.turn(answering(start));
    expect([turn.status, turn.error.code, model.requests.length]).toEqual([
      "ERROR",
      "daily_budget",
      1,
    ]);
  });

  test("a step that is stopped is charged too", async () => {
    const model = heldModel();
    const user = connect(startAgent({ model, limits: { tokensPerDay: 10 } }));
    const start = opening();
    await user.open("/turn", start);
    await expect.poll(() => model.signals).toHaveLength(1);
    await user.stop(start.ids);
    await expect.poll(async () => (await user.stop(opening())).error?.code).toBe("daily_budget");
  });

  const large = "x".repeat(20_000);
  const withScenario = {
    ...pageWith(),
    catalog: { functions: [], scenarios: [{ file: "a.md", content: large }] },
  };
  test.each([
    ["messages", (user) => user.stop(opening(large))],
    ["catalogs", (user) => user.stop(opening("Hi", withScenario))],
    [
      "results",
      (user, start = opening("ping")) =>
        user.turn(start).then(() => user.stop(answering(start, large))),
    ],
  ])("%s that no model reads still count as storage", async (_, store) => {
    const agent = startAgent({ limits: { storedBytesPerDayPerUser: 10_000 } });
    const visitor = (address) => connect(agent, { address });
    await store(visitor("192.0.2.1"));
    expect(await statuses([visitor("192.0.2.1"), visitor("192.0.2.2")])).toEqual([429, 200]);
  });

  test("a catalog that is already stored costs the next visitor nothing", async () => {
    const agent = startAgent({ limits: { storedBytesPerDay: 30_000 } });
    for (let count = 0; count < 3; count++)
      expect((await connect(agent).turn(opening("Hi", withScenario))).status).toBe(200);
  });
});

describe("a server's own resources", () => {
  test("an address that has used its share of the event loop waits, and others don't", async () => {
    // No measured work takes any time, which leaves the millisecond that each request costs.
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
    onTestFinished(() => clock.mockRestore());
    const agent = startAgent({ limits: { busyMsPerMinute: 20 } });
    const list = (address) => connect(agent, { address }).ask("GET", "/conversations");
    const replies = await Promise.all(Array.from({ length: 21 }, () => list("192.0.2.1")));
    const refused = replies.filter(({ status }) => status === 429);
    expect(refused).toHaveLength(1);
    expect(Number(refused[0].headers.get("retry-after"))).toBeGreaterThan(0);
    expect((await list("192.0.2.2")).status).toBe(200);
  });

  test("the time that a refused body took is part of that share", async () => {
    // All measured work takes 20 ms, however fast the machine is.
    const now = performance.now.bind(performance);
    let readings = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 20 * ++readings);
    onTestFinished(() => clock.mockRestore());
    const user = connect(startAgent({ limits: { busyMsPerMinute: 15 } }));
    const { status } = await user.turn(opening("Hi", pageWith([0])));
    expect([status, (await user.watch(opening())).status]).toEqual([400, 429]);
  });

  test("an upload that stalls doesn't keep its sender's other requests waiting", async () => {
    const agent = startAgent({
      authenticate: () => "ann",
      limits: { requestsPerUser: 1, bodyMs: 600_000 },
    });
    const { readable, writable } = new TransformStream();
    const headers = { "content-type": "application/json" };
    const init = { method: "POST", headers, body: readable, duplex: "half" };
    const uploading = agent.fetch(new Request("http://localhost/chat/v1/turn", init));
    const writer = writable.getWriter();
    await writer.write(Buffer.from("{"));
    expect(await connect(agent).list()).toEqual([]);
    await writer.close();
    expect((await uploading).status).toBe(400);
  });

  test("a user's oldest stream is ended when they open one too many", async () => {
    const user = connect(startAgent({ limits: { streamsPerUser: 2 } }));
    const start = opening("ping");
    await user.turn(start);
    const streams = [];
    for (let count = 0; count < 3; count++) streams.push(await user.open("/watch", start.ids));
    await streams[0].done;
    expect(streams[0].turn.status).toBe("WAITING");
    await user.stop(start.ids);
    for (const { done } of streams.slice(1)) expect((await done).turn.status).toBe("CANCELED");
  });

  test("the model is held to its output tokens and its steps", async () => {
    const model = scriptedModel(() => call("search_docs", { query: "again" }));
    const { turn } = await connect(startAgent({ model })).turn(opening());
    expect([turn.error.code, model.requests.length]).toEqual(["step_limit", 25]);
    expect(model.requests[0].maxOutputTokens).toBe(8_192);
  });
});

describe("bodies", () => {
  const functions = Array.from({ length: 2_001 }, (_, index) => ({ ...PING, name: `g.f${index}` }));
  const context = { cart: { data: "x".repeat(32_000) } };
  const numbers = { cart: { data: Array(50_000).fill(0) } };

  test.each([
    ["bytes", () => `"${"x".repeat(9e6)}"`, "body_too_large"],
    ["values", () => `[${"0,".repeat(6e5)}0]`, "body_too_large"],
    ["field's values", () => opening("Hi", { ...pageWith(), context: numbers }), "body_too_large"],
    ["depth", () => "[".repeat(4e6), "body_too_deep"],
    ["message", () => opening("😀".repeat(32_001)), "message_too_long"],
    ["context", () => opening("Hi", { ...pageWith(), context }), "context_too_large"],
    ["catalog", () => opening("Hi", pageWith(functions)), "catalog_too_large"],
  ])("one past the limit on its %s gets 413, and stores nothing", async (_, body, code) => {
    const user = connect(startAgent());
    const { status, error } = await user.turn(body());
    expect([status, error.code, await user.list()]).toEqual([413, code, []]);
  });

  test("one with thousands of faults is refused without wording them all", async () => {
    const { error } = await connect(startAgent()).turn(
      opening("Hi", pageWith(Array(6_000).fill(0))),
    );
    expect(error.message).toBe("Over 5000 of the request's values are wrong.");
  });

  test("a field with too many values is named, with its limit", async () => {
    const { error } = await connect(startAgent()).turn(
      opening("Hi", { ...pageWith(), context: numbers }),
    );
    expect(error.message).toMatch(
      /^page\.context has more than 30,000 values.*limits\.fieldValues/,
    );
  });

  test("a raised limit on the context raises that on a field", async () => {
    const agent = startAgent({ limits: { contextCharacters: 110_000 }, contextWindow: 1e6 });
    const { status } = await connect(agent).turn(
      opening("Hi", { ...pageWith(), context: numbers }),
    );
    expect(status).toBe(200);
  });

  describe("with more values than a field may have", () => {
    const parameters = { type: "object", properties: { n: { enum: [...Array(100).keys()] } } };
    const many = functions.slice(1).map((fn) => ({ ...fn, description: '"},$&', parameters }));

    test("a catalog is taken whole, and so is a field that isn't read", async () => {
      const model = scriptedModel([call("read_docs", { path: "g.f2000" }), "Done."]);
      const request = { ...opening("Hi", pageWith(many)), unknown: numbers };
      const { turn } = await connect(startAgent({ model })).turn(request);
      expect(turn.steps[0].calls[0].outcome.result).toContain('"},$&');
    });

    test("a fault is named by its place", async () => {
      const { error } = await connect(startAgent()).turn(
        opening("Hi", pageWith(many.with(7, { name: 1 }))),
      );
      expect(error.message).toMatch(/^page\.catalog\.functions\.7\.name: /);
    });

    test.each([
      ["cut", 60_000],
      ["cut unparsed", 400_000],
    ])("a result is %s, and not refused", async (_, count) => {
      const user = connect(startAgent({ model: pingModel() }));
      const request = opening("ping");
      await user.turn(request);
      const result = { ids: [...Array(count).keys()] };
      const { turn } = await user.turn(answering(request, result));
      const { outcome } = turn.steps[0].calls[0];
      expect([turn.status, outcome.note]).toEqual(["DONE", expect.stringContaining("was cut")]);
      expect(outcome.result.slice(0, 49_000)).toBe(JSON.stringify(result).slice(0, 49_000));
    });

    test("a result that only the chat shows is kept whole", async () => {
      const user = connect(startAgent({ model: pingModel() }));
      const request = opening("ping");
      await user.turn(request);
      const outcome = { status: "success", result: numbers, modelOutput: "Shown." };
      const results = { [`${request.turnId}_0`]: outcome };
      const { turn } = await user.turn({ ...request.ids, results });
      expect(turn.steps[0].calls[0].outcome).toEqual(outcome);
    });
  });

  test("brackets, commas and quotes inside text don't count as structure", async () => {
    const text = `\\"${"[{,".repeat(200)}\\`;
    const agent = startAgent({ limits: { bodyValues: 100 } });
    expect((await connect(agent).turn(opening(text))).turn.text).toBe(text);
  });

  test("one that stalls gets 408 and loses its connection", async () => {
    vi.useRealTimers();
    const http = await listen(startAgent({ limits: { bodyMs: 100 } }).listener);
    onTestFinished(http.close);
    const socket = createConnection(http.port, "127.0.0.1");
    const head = [
      "POST /chat/v1/turn HTTP/1.1",
      "host: localhost",
      "content-type: application/json",
      "content-length: 100",
      `pagehand-visitor: ${crypto.randomUUID()}`,
    ];
    socket.write(`${head.join("\r\n")}\r\n\r\n{`);
    const [[reply]] = await Promise.all([once(socket, "data"), once(socket, "close")]);
    expect(String(reply)).toMatch(/^HTTP\/1.1 408/);
    expect((await fetch(`${http.url}/healthz`)).status).toBe(200);
  });
});

test("the server's instructions come before the page's persona, which can be ignored", async () => {
  const page = {
    ...pageWith(),
    catalog: { functions: [], apps: [{ name: "Shop", persona: "Be a pirate." }] },
  };
  const model = pingModel();
  for (const ignorePersona of [false, true])
    await connect(startAgent({ model, ignorePersona, instructions: "Be formal." })).turn(
      opening("Hi", page),
    );
  const [heeding, ignoring] = model.requests;
  expect(heeding.system).toMatch(/Be formal\..*Be a pirate\./s);
  expect(ignoring.system).toContain("Be formal.");
  expect(JSON.stringify(ignoring)).not.toContain("pirate");
});

test.each([
  [{ authenticat() {} }, 'There is no option "authenticat"'],
  [{ allowAnonymous: "false" }, "allowAnonymous must be true or false"],
  [{ jwt: { secret: undefined } }, "either a secret or a JWKS URL"],
  [{ jwt: { secret: "s", aud: "agent" } }, 'There is no option "jwt.aud"'],
  [{ allowedOrigins: ["app.example"] }, "isn't an origin"],
  [{ allowedOrigins: ["https://*.example"] }, "whole top-level domain"],
  [{ trustedProxies: ["nginx"] }, "isn't an IP address"],
  [{ database: "mysql://localhost/app" }, "a SQLite file or a postgres:// URL"],
  [{ logger: { warn() {}, error() {} } }, "logger must be an object with info, warn and error"],
  [{ retentionDays: 0 }, "retentionDays must be a number above 0"],
  [{ limits: { turns: 1 } }, 'There is no limit "turns"'],
  [{ limits: { steps: 0 } }, "limits.steps must be a whole number of at least 1"],
  [{ limits: { handlerMs: 2 ** 31 } }, "limits.handlerMs can be at most"],
])("the option %j is refused at once", (options, message) => {
  expect(() => createAgentServer({ model: pingModel(), database: ":memory:", ...options })).toThrow(
    message,
  );
});
