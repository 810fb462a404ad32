import { ModelError } from "pagehand/server";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { defer } from "../../src/base/waiting.js";
import { until } from "../support/until.js";
import { byHeader, heldModel, problemLogger, signedInAs, startAgent } from "./agents.js";
import { connect, followUp, opening } from "./api.js";
import { PROTOCOLS, sayHello } from "./protocols.js";
import { describeStores } from "./stores.js";

const USAGE = { inputTokens: 100, cachedInputTokens: 40, outputTokens: 10 };

/** Options for servers that all tell `endings` of theirs. */
function recording(options = {}) {
  const endings = [];
  const onTurnEnd = (end) => endings.push(end);
  const forUser = (user) => user && { tenant: "acme" };
  return { endings, options: { authenticate: byHeader, forUser, onTurnEnd, ...options } };
}

function startClient(script, options) {
  const scripted = scriptedModel(script);
  const generate = async (request) => ({ ...(await scripted.generate(request)), usage: USAGE });
  const model = { ...scripted, generate };
  const agent = createTestAgent({
    model,
    logger: problemLogger(),
    ...options,
    authenticate: () => "ann",
  });
  onTestFinished(() => agent.close());
  agent.client.registerFunction("save", () => ({ id: 7 }), { description: "Saves", undo() {} });
  return agent.client;
}

const asAnn = (agent) => connect(agent, signedInAs("ann"));
const briefly = (endings) =>
  endings.map(({ status, user, tenant }) => `${status} ${user.id} ${tenant}`);

test("it gets the user, the tenant, the usage and the very messages that the client has", async () => {
  const { endings, options } = recording();
  const calls = [{ name: "save", arguments: { a: 1 } }, { name: "missing" }];
  const client = startClient(
    [
      { text: "Saving.", calls },
      { text: "Sav", finish: "length" },
    ],
    options,
  );
  await client.sendMessage("Go", { attachments: [new File(["a,b"], "list.csv")] });
  const { conversationId, messages } = client.getSnapshot();
  expect(messages.map(({ parts }) => parts.length)).toEqual([2, 4]);
  expect(endings).toEqual([
    {
      user: { id: "ann" },
      tenant: "acme",
      conversationId,
      status: "DONE",
      messages,
      usage: { inputTokens: 200, cachedInputTokens: 80, outputTokens: 20 },
    },
  ]);
});

test("a failure, its retry and a regeneration each end with their own tokens, and a rating ends nothing", async () => {
  const { endings, options } = recording();
  const refuse = () => Promise.reject(new ModelError("unauthorized", "No."));
  const client = startClient([call("save"), refuse, "Saved.", "Saved it."], options);
  await client.sendMessage("Go").catch(() => {});
  expect(endings[0].messages).toEqual(client.getSnapshot().messages);
  const { id } = await client.retry();
  await client.sendFeedback(id, { rating: "down" });
  await client.regenerate();
  expect(briefly(endings)).toEqual(["ERROR ann acme", "DONE ann acme", "DONE ann acme"]);
  expect(endings.map(({ usage }) => usage)).toEqual([USAGE, USAGE, USAGE]);
});

test.each(PROTOCOLS)("it is called under the %s protocol, also for a visitor", async (protocol) => {
  const { endings, options } = recording({ allowAnonymous: true });
  await sayHello(startAgent(options), protocol);
  expect(endings).toMatchObject([
    { user: undefined, tenant: undefined, messages: [{ content: "Hello" }, { content: "Hi." }] },
  ]);
});

test.each([
  ["throws", () => Promise.reject(new Error("No mail.")), ["onTurnEnd threw"]],
  ["never returns", () => new Promise(() => {}), []],
  ["changes what it gets", ({ messages }) => delete messages[1].parts[0].call.result.id, []],
])("a hook that %s harms nothing", async (_, onTurnEnd, logged) => {
  const logger = problemLogger();
  const tools = [{ name: "find", description: "Finds", handler: () => ({ id: 7 }) }];
  const client = startClient([call("find"), "Found."], { onTurnEnd, logger, tools });
  const { status, parts } = await client.sendMessage("Go");
  expect([status, parts[0].call.result]).toEqual(["DONE", { id: 7 }]);
  expect(logger.lines.map(({ message }) => message)).toEqual(logged);
});

test.each(["waitUntil", "close"])("%s waits for a hook that is under way", async (waiter) => {
  const hook = defer();
  const agent = startAgent({ onTurnEnd: () => hook.promise, limits: { shutdownMs: 60_000 } });
  const promises = [];
  const waitUntil = (promise) => promises.push(promise);
  await connect({ fetch: (request) => agent.fetch(request, { waitUntil }) }).turn(opening());

  const done = vi.fn();
  const waiting = (waiter === "close" ? agent.close() : Promise.all(promises)).then(done);
  for (let count = 0; count < 50; count++) await new Promise(setImmediate);
  expect(done).not.toHaveBeenCalled();
  hook.resolve();
  await waiting;
});

describeStores((createDatabase) => {
  async function twoServers(given) {
    const { database } = await createDatabase();
    const { endings, options } = recording({ database, ...given });
    return { endings, servers: [startAgent(options), startAgent(options)] };
  }

  test("stops that reach two servers make one ending, also when they overtake the message", async () => {
    const { endings, servers } = await twoServers({ model: heldModel() });
    const [running, overtaken] = [opening(), opening()];
    const reply = await asAnn(servers[0]).open("/turn", running);
    for (const body of [running.ids, overtaken])
      await Promise.all(servers.map((server) => asAnn(server).stop(body)));
    await reply.done;
    expect(briefly(endings)).toEqual(["CANCELED ann acme", "CANCELED ann acme"]);
  });

  test("a waiting turn ends once when a new message takes its place", async () => {
    const { endings, servers } = await twoServers();
    const first = opening("ping");
    await asAnn(servers[0]).turn(first);
    await asAnn(servers[1]).turn(followUp(first));
    expect(briefly(endings)).toEqual(["CANCELED ann acme", "DONE ann acme"]);
  });

  test("a turn that waited too long ends once, however many servers sweep", async () => {
    const { endings, servers } = await twoServers({ limits: { waitingMs: 1 } });
    await asAnn(servers[0]).turn(opening("ping"));
    const sweep = () => Promise.all(servers.map((server) => server.sweep()));
    await until(() => sweep().then(() => endings.length > 0));
    await sweep();
    expect(briefly(endings)).toEqual(["CANCELED ann acme"]);
  });

  test.each([
    [1, "DONE"],
    [0, "ERROR"],
  ])(
    "with %i takeovers allowed, a dead server's turn ends on another as %s",
    async (takeovers, status) => {
      const { database } = await createDatabase();
      const [dead, next] = [
        recording({ database }),
        recording({ database, limits: { takeovers } }),
      ];
      const model = heldModel();
      const first = startAgent({ ...dead.options, model });
      await asAnn(first).open("/turn", opening());
      await until(() => model.signals.length === 1);
      await first.close();
      await startAgent(next.options).sweep();
      expect([dead.endings, briefly(next.endings)]).toEqual([[], [`${status} ann acme`]]);
    },
  );
});
