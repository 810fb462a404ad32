import { expect, test } from "vitest";
import { heldModel, problemLogger, startAgent } from "./agents.js";
import { answerOf, connect, opening, streamedText } from "./api.js";
import { countRows, describeStores } from "./stores.js";

const MONTH = 30 * 86_400_000;

const health = async (agent) => (await agent.fetch(new Request("http://localhost/healthz"))).status;

/** Makes every insert into the tables fail, while reads go on. Returns what undoes that. */
async function fillDisk({ database, query }, tables) {
  const isPostgres = database.startsWith("postgres:");
  if (isPostgres) {
    await query(`create or replace function disk_full() returns trigger language plpgsql
      as $$ begin raise 'disk is full'; end $$`);
  }
  const action = isPostgres
    ? "execute function disk_full()"
    : "begin select raise(abort, 'disk is full'); end";
  for (const table of tables)
    await query(`create trigger full_${table} before insert on pagehand_${table} ${action}`);
  return async () => {
    for (const table of tables)
      await query(`drop trigger full_${table} ${isPostgres ? `on pagehand_${table}` : ""}`);
  };
}

describeStores((create) => {
  test("health fails as soon as nothing can be written", async () => {
    const store = await create();
    const agent = startAgent({ database: store.database });
    expect(await health(agent)).toBe(200);
    const makeRoom = await fillDisk(store, ["counters", "turns", "catalogs"]);
    expect([await health(agent), await health(agent)]).toEqual([503, 503]);
    await makeRoom();
    expect(await health(agent)).toBe(200);
    expect(await countRows(store.query)).toMatchObject({ catalogs: 0 });
  });

  test("a disk with room for small writes only fails health too, and is logged once", async () => {
    const store = await create();
    const logger = problemLogger();
    const agent = startAgent({ database: store.database, logger });
    const user = connect(agent);
    await user.turn(opening());

    for (const times of [1, 2]) {
      const makeRoom = await fillDisk(store, ["turns", "catalogs"]);
      for (let count = 0; count < 3; count++) {
        expect((await user.turn(opening())).status).toBe(503);
        expect([await user.list(), await health(agent)]).toMatchObject([[{}], 503]);
      }
      const line = { reason: "disk is full", message: expect.stringContaining("disk space") };
      expect(logger.lines).toMatchObject(Array(times).fill(line));
      await makeRoom();
      expect(await health(agent)).toBe(200);
    }
  });

  test("a step that lost its server while the clock was a month ahead is taken over", async () => {
    const { database, query } = await create();
    const model = heldModel();
    const first = startAgent({ database, model });
    const [user, start] = [connect(first), opening()];
    const stream = await user.open("/turn", start);
    await expect.poll(() => streamedText(stream)).toBe("One.");
    await first.close();
    await query(`update pagehand_turns set due_at = due_at + ${MONTH}`);
    await query(`update pagehand_conversations set updated_at = updated_at + ${MONTH}`);

    model.release();
    const later = user.via(startAgent({ database, model, limits: { leaseMs: 1_000 } }));
    await expect.poll(async () => answerOf((await later.read(start)).turns[0])).toBe("One. Two.");
    const [{ updatedAt }] = await later.list();
    expect(Date.parse(updatedAt)).toBeLessThan(Date.now() + MONTH / 2);
  });
});
