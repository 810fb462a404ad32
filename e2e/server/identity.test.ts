import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { AgentError } from "pagehand/server";
import { call, scriptedModel } from "pagehand/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { silentLogger } from "../support/agent.js";
import { listen } from "../support/listen.js";
import { byHeader, signedInAs, startAgent } from "./agents.js";
import { answering, answerOf, connect, followUp, opening, PING, pageWith } from "./api.js";

const secret = "a secret of thirty-two bytes or more";
const now = () => Math.floor(Date.now() / 1000);
const claims = { sub: "ann", iss: "app", aud: "agent" };

function sign(changes = {}, key: unknown = Buffer.from(secret), header = { alg: "HS256" }) {
  return new SignJWT({ ...claims, exp: now() + 600, ...changes })
    .setProtectedHeader(header)
    .sign(key);
}

const bearing = (agent, token) => connect(agent, { headers: { authorization: `Bearer ${token}` } });

async function outcomeFor(user) {
  const { status, error } = await user.ask("GET", "/conversations");
  return error ? `${status} ${error.code}` : status;
}

describe("JWTs", () => {
  const jwt = { secret, issuer: "app", audience: "agent" };

  test("a token's subject owns the conversation, and its claims reach server tools", async () => {
    const agent = startAgent({
      jwt,
      model: scriptedModel([call("whoami"), "Done."]),
      tools: [{ name: "whoami", description: "Who.", handler: (_, __, { user }) => user }],
    });
    const { turn } = await bearing(agent, await sign({ role: "admin" })).turn(opening());
    expect(turn.steps[0].calls[0].outcome.result).toMatchObject({ id: "ann", role: "admin" });
    expect(await bearing(agent, await sign({ jti: "renewed" })).list()).toHaveLength(1);
    expect(await bearing(agent, await sign({ sub: "bob" })).list()).toEqual([]);
  });

  test.each([
    ["has expired", () => sign({ exp: now() - 60 }), "token_expired"],
    ["never expires", () => sign({ exp: undefined })],
    ["isn't valid yet", () => sign({ nbf: now() + 600 })],
    ["has another issuer", () => sign({ iss: "other" })],
    ["has another audience", () => sign({ aud: "other" })],
    ["has no subject", () => sign({ sub: undefined })],
    ["has an empty subject", () => sign({ sub: "" })],
    ["has another key", () => sign({}, Buffer.from(`${secret}!`))],
    ["is unsigned", () => new UnsecuredJWT({ ...claims, exp: now() + 600 }).encode()],
    ["isn't a token", () => "undefined"],
  ])(
    "refuses one that %s, even where visitors are welcome",
    async (_, make, code = "invalid_token") => {
      const agent = startAgent({ jwt, allowAnonymous: true });
      expect(await outcomeFor(bearing(agent, await make()))).toBe(`401 ${code}`);
    },
  );

  test("checks against a JWKS, and answers 503 while that is down", async () => {
    const [ours, theirs] = [await generateKeyPair("ES256"), await generateKeyPair("ES256")];
    const keys = [{ ...(await exportJWK(ours.publicKey)), kid: "1" }];
    let status = 500;
    const issuer = await listen((_, response) =>
      response.writeHead(status).end(JSON.stringify({ keys })),
    );
    onTestFinished(issuer.close);
    const logger = { ...silentLogger, error: vi.fn() };
    const agent = startAgent({ jwt: { jwksUrl: issuer.url, audience: "agent" }, logger });
    const outcome = async (key, alg = "ES256", kid = "1") =>
      outcomeFor(bearing(agent, await sign({}, key, { alg, kid })));

    expect(await outcome(ours.privateKey)).toBe("503 jwks_unavailable");
    expect(logger.error).toHaveBeenCalledWith(
      { reason: expect.stringContaining("200 OK") },
      expect.stringContaining("the JWKS can't be read"),
    );
    status = 200;
    expect(await outcome(ours.privateKey)).toBe(200);
    expect(await outcome(theirs.privateKey)).toBe("401 invalid_token");
    expect(await outcome(theirs.privateKey, "ES256", "2")).toBe("401 invalid_token");
    expect(await outcome(Buffer.from(JSON.stringify(keys[0])), "HS256")).toBe("401 invalid_token");
  });
});

describe("anonymous visitors", () => {
  test.each([
    [{}, 200],
    [{ jwt: { secret } }, "401 sign_in_required"],
    [{ authenticate: byHeader }, "401 sign_in_required"],
    [{ authenticate: byHeader, allowAnonymous: true }, 200],
  ])("with %o get %s", async (options, expected) => {
    expect(await outcomeFor(connect(startAgent(options)))).toBe(expected);
  });

  test("need a long secret, which never makes them a user of that name", async () => {
    const agent = startAgent({ authenticate: byHeader, allowAnonymous: true });
    const id = crypto.randomUUID();
    await connect(agent, signedInAs(id)).turn(opening());
    expect(await connect(agent, { secret: id }).list()).toEqual([]);
    expect(await outcomeFor(connect(agent, { secret: "1" }))).toBe("401 visitor_secret_required");
  });
});

test("a page can't open a conversation under an id of the kind that AG-UI derives", async () => {
  const conversationId = `agui-${"0".repeat(64)}`;
  expect((await connect(startAgent()).turn({ ...opening(), conversationId })).status).toBe(404);
});

describe("authenticate", () => {
  const failing = (error) => () => Promise.reject(error);
  const away = new AgentError({
    type: "api_error",
    code: "away",
    message: "Later.",
    statusCode: 503,
  });

  test.each([
    ["throws", failing(new Error("bad cookie")), "401 authentication_failed"],
    ["throws an error with a status", failing(away), "503 away"],
    ["returns a user without an id", () => ({ name: "Ann" }), "500 internal_error"],
    ["returns true", () => true, "500 internal_error"],
  ])("admits nobody if it %s", async (_, authenticate, expected) => {
    expect(await outcomeFor(connect(startAgent({ authenticate, allowAnonymous: true })))).toBe(
      expected,
    );
  });

  test("that throws for a while costs a waiting turn nothing", async () => {
    let isDown = false;
    const authenticate = () => (isDown ? Promise.reject(new Error("Timed out")) : "ann");
    const user = connect(startAgent({ authenticate, allowAnonymous: true }));
    const start = opening("ping");
    await user.turn(start);
    isDown = true;
    for (const refused of [await user.turn(answering(start)), await user.stop(start.ids)])
      expect([refused.status, refused.error.code]).toEqual([401, "authentication_failed"]);
    isDown = false;
    expect(answerOf((await user.turn(answering(start))).turn)).toBe("Got pong.");
  });

  test("takes a number for the same user as its digits", async () => {
    const ids = [42, "42", { id: 42 }];
    const agent = startAgent({ authenticate: (request) => ids[byHeader(request)] });
    await connect(agent, signedInAs("0")).turn(opening());
    for (const index of ["1", "2"])
      expect(await connect(agent, signedInAs(index)).list()).toHaveLength(1);
  });

  test("is never asked about a request that another site could make with the user's cookie", async () => {
    let asked = 0;
    const agent = startAgent({
      allowedOrigins: ["https://App.example/"],
      authenticate: () => `user ${++asked}`,
    });
    const post = (headers) => connect(agent, { headers }).turn(opening());
    for (const origin of [
      "https://other.example",
      "https://app.example.other.example",
      "http://app.example",
      "http://localhost",
      "null",
    ]) {
      const { status, headers } = await post({ origin });
      expect([status, headers.get("access-control-allow-origin")]).toEqual([403, null]);
    }
    for (const type of ["text/plain", "text/plain; application/json", "multipart/form-data", ""])
      expect((await post({ "content-type": type })).status).toBe(400);
    expect(asked).toBe(0);

    const { status, headers } = await post({ origin: "https://app.example" });
    expect([status, headers.get("access-control-allow-credentials")]).toEqual([200, "true"]);
  });

  test("any origin may be allowed, but then never with cookies", async () => {
    const agent = startAgent({ allowedOrigins: ["*"] });
    const user = connect(agent, { headers: { origin: "https://other.example" } });
    const { headers } = await user.send("OPTIONS", "/turn");
    expect(headers.get("access-control-allow-origin")).toBe("*");
    expect(headers.has("access-control-allow-credentials")).toBe(false);
  });
});

describe.each([
  ["visitor", {}, () => ({})],
  ["signed-in user", { authenticate: byHeader }, signedInAs],
])("another %s", (_, options, identity) => {
  async function annWaiting() {
    let payments = 0;
    const model = scriptedModel(({ userText }) =>
      userText === "Hello" ? { calls: [{ name: "ping" }, { name: "pay" }] } : "Hi.",
    );
    const pay = {
      name: "pay",
      description: "Pays.",
      requiresApproval: true,
      handler: () => ++payments,
    };
    const agent = startAgent({ ...options, model, tools: [pay] });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, identity(name)));
    const start = opening();
    await ann.turn(start);
    return { ann, bob, start, model, payments: () => payments };
  }

  test("gets from every route what they would get if the conversation didn't exist", async () => {
    const { ann, bob, start, model, payments } = await annWaiting();
    const before = (await ann.read(start)).turns;
    const attempts = (target) => [
      bob.read(target),
      bob.remove(target),
      bob.watch(target.ids),
      bob.stop(target.ids),
      bob.stop(answering(target)),
      bob.stop(followUp(target)),
      bob.turn(target.ids),
      bob.turn({ ...target.ids, page: pageWith([], "swapped") }),
      bob.turn({ ...answering(target), approved: [`${target.turnId}_1`] }),
      bob.turn(followUp(target)),
    ];
    const refusals = async (target) =>
      (await Promise.all(attempts(target))).map(({ status, error }) => [status, error]);
    const refused = await refusals(start);
    expect(refused.map(([status]) => status)).toEqual(Array(10).fill(404));
    expect(refused).toEqual(await refusals(opening()));

    const { conversationId, turnId } = start;
    for (const borrowed of [{ conversationId, turnId }, { conversationId }, { turnId }]) {
      for (const send of [bob.turn, bob.stop])
        expect((await send({ ...opening(), ...borrowed })).status).toBe(404);
    }
    expect(await bob.list()).toEqual([]);
    expect((await ann.read(start)).turns).toEqual(before);
    expect([before[0].status, model.requests.length, payments()]).toEqual(["WAITING", 1, 0]);
  });

  test("can't answer the call through a turn of their own", async () => {
    const { ann, bob, start } = await annWaiting();
    const own = opening();
    await bob.turn(own);
    await bob.turn({ ...answering(start), ...own.ids });
    const [{ steps }] = (await ann.read(start)).turns;
    expect(steps[0].calls[0].state).toBe("pending");
  });

  test("can neither use nor replace the catalog by its key", async () => {
    const { ann, bob, model } = await annWaiting();
    const byKey = { journal: "", catalogKey: "page" };
    expect((await bob.turn(opening("Hi", byKey))).error.code).toBe("catalog_missing");
    await bob.turn(opening("Hi", pageWith([{ ...PING, name: "planted" }], "page")));
    await ann.turn(opening("Hi", byKey));
    expect(model.requests.slice(-2).map(({ tools }) => tools[0].name)).toEqual(["planted", "ping"]);
  });
});
