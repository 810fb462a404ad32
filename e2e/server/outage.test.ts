import { once } from "node:events";
import { createConnection, createServer } from "node:net";
import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { queryPostgres, startPostgres } from "../support/postgres.js";
import { heldModel, startAgent } from "./agents.js";
import { answering, answerOf, connect, opening } from "./api.js";

let postgres = null;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres.close());

const health = async (agent) => (await agent.fetch(new Request("http://localhost/healthz"))).status;

test("a database that crashes gives 503, and comes back with all that was acknowledged", async () => {
  const database = (await postgres.createDatabase()).replace("@", ":hunter2@");
  const errors = [];
  const agent = startAgent({ database, logger: { ...silentLogger, error: (f) => errors.push(f) } });
  const user = connect(agent);
  const [done, waiting] = [opening(), opening("ping")];
  for (const start of [done, waiting]) await user.turn(start);
  expect(await health(agent)).toBe(200);

  await postgres.crash();
  const late = startAgent({ database });
  const refused = await user.turn(answering(waiting));
  expect([refused.status, await health(agent), await health(late)]).toEqual([503, 503, 503]);
  expect(refused.error.message).toBe(
    "The assistant is unavailable for a moment. Please try again.",
  );
  await postgres.start();

  await expect.poll(async () => [await health(agent), await health(late)]).toEqual([200, 200]);
  expect(answerOf((await user.via(late).read(done)).turns[0])).toBe("Hi.");
  expect(answerOf((await user.turn(answering(waiting))).turn)).toBe("Got pong.");
  expect(errors).not.toEqual([]);
  expect(JSON.stringify(errors)).not.toContain("hunter2");
});

test("an answer that is finished while the database is away is stored when it is back", async () => {
  const model = heldModel();
  const user = connect(startAgent({ database: await postgres.createDatabase(), model }));
  const start = opening();
  await user.open("/turn", start);
  await expect.poll(() => model.signals).toHaveLength(1);
  await postgres.crash();
  model.release();
  await postgres.start();
  expect(answerOf((await user.watch(start.ids)).turn)).toBe("One. Two.");
  expect(model.signals).toHaveLength(1);
});

test("a server tool that returns while the database is away keeps its result", async () => {
  let runs = 0;
  let restarted = null;
  async function handler() {
    await postgres.crash();
    restarted = postgres.start();
    return ++runs;
  }
  const agent = startAgent({
    database: await postgres.createDatabase(),
    model: scriptedModel([call("pay"), ({ results }) => `Payment ${results[0].result}.`]),
    tools: [{ name: "pay", description: "Pays.", handler }],
  });
  const [user, start] = [connect(agent), opening()];
  await user.turn(start);
  await expect.poll(() => runs).toBe(1);
  await restarted;
  expect([answerOf((await user.watch(start.ids)).turn), runs]).toEqual(["Payment 1.", 1]);
});

test("a transaction that begins after its timeout swallows no later write", async () => {
  let delayed = false;
  let armed = false;
  const proxy = createServer((socket) => {
    const upstream = createConnection(postgres.port, "127.0.0.1");
    socket.on("data", (bytes) => {
      upstream.write(bytes);
      if (!armed || !bytes.includes("begin")) return;
      [armed, delayed] = [false, true];
      upstream.pause();
      proxy.once("release", () => upstream.resume());
    });
    upstream.on("data", (bytes) => socket.write(bytes));
    for (const end of [socket, upstream])
      end.on("error", () => {}).on("close", () => [socket.destroy(), upstream.destroy()]);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());

  const direct = await postgres.createDatabase();
  const database = `${direct.replace(postgres.port, proxy.address().port)}?query_timeout=3000`;
  const user = connect(startAgent({ database, limits: { turnsPerMinute: 0 } }));
  const waiting = opening("ping");
  await user.turn(waiting);
  armed = true;
  expect([(await user.turn(opening())).status, delayed]).toEqual([503, true]);
  proxy.emit("release");

  expect((await user.stop(waiting.ids)).turn.status).toBe("CANCELED");
  const [{ body: document }] = await queryPostgres(direct, "select body from pagehand_turns");
  expect(JSON.parse(document).status).toBe("CANCELED");
});
