import { afterAll, beforeAll, expect, test } from "vitest";
import { heldModel, problemLogger, startAgent } from "../server/agents.js";
import { answering, answerOf, connect, opening, streamedText } from "../server/api.js";
import { startPgBouncer } from "../support/pgbouncer.js";
import { queryPostgres, startPostgres } from "../support/postgres.js";
import { withWaitUntil } from "./with-wait-until.js";

let postgres = null;
let pooler = null;
beforeAll(async () => {
  postgres = await startPostgres();
  pooler = await startPgBouncer(postgres, { poolSize: 1 });
});
afterAll(async () => {
  await pooler.close();
  await postgres.close();
});

/** The last query of each of the database's other connections. */
async function connectionsTo(database) {
  const others = "datname = current_database() and pid <> pg_backend_pid()";
  const clients = `select query from pg_stat_activity where backend_type = 'client backend'`;
  return (await queryPostgres(database, `${clients} and ${others}`)).map(({ query }) => query);
}

async function takeTurns(server, count) {
  const takeTurn = async () => {
    const [user, start] = [connect(server), opening("ping")];
    await user.turn(start);
    return answerOf((await user.turn(answering(start))).turn);
  };
  expect(await Promise.all(Array.from({ length: count }, takeTurn))).toEqual(
    Array(count).fill("Got pong."),
  );
}

test("a server that stays up listens for the others' changes", async () => {
  const database = await postgres.createDatabase();
  await startAgent({ database }).ready();
  await expect.poll(() => connectionsTo(database)).toContain("listen pagehand_turns");
});

test("with waitUntil, 30 turns at once take two connections, and none listens", async () => {
  const database = await postgres.createDatabase();
  await takeTurns(withWaitUntil(startAgent({ database })), 30);
  const connections = await connectionsTo(database);
  expect(connections).toHaveLength(2);
  expect(connections).not.toContain("listen pagehand_turns");
});

test("behind PgBouncer, servers migrate and take turns on one shared connection, and none listens", async () => {
  const database = pooler.pooled(await postgres.createDatabase());
  const logger = problemLogger();
  const servers = [0, 1].map(() => startAgent({ database, logger }));
  await Promise.all(servers.map((server) => takeTurns(server, 10)));
  expect(await queryPostgres(database, "select pg_listening_channels()")).toEqual([]);
  expect(logger.lines).toEqual([]);
});

test("behind PgBouncer, another server shows a step's text and stops it", async () => {
  const database = pooler.pooled(await postgres.createDatabase());
  const model = heldModel();
  const here = connect(startAgent({ database, model }));
  const there = here.via(startAgent({ database, model }));
  const start = opening();
  const own = await here.open("/turn", start);
  const watcher = await there.open("/watch", start.ids);
  await expect.poll(() => streamedText(watcher)).toBe("One.");
  await there.stop(start.ids);
  expect((await own.done).turn.status).toBe("CANCELED");
  expect(model.signals.map(({ aborted }) => aborted)).toEqual([true]);
});
