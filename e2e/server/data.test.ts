import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { call, scriptedModel } from "pagehand/testing";
import { describe, expect, test } from "vitest";
import { byHeader, signedInAs, startAgent, temporaryFolder } from "./agents.js";
import { answering, answerOf, connect, followUp, opening, PING, pageWith } from "./api.js";
import { countRows, describeStores } from "./stores.js";

const DAY = 86_400_000;

describeStores((create) => {
  test("keeps NULs, lone surrogates and SQL in every kind of text", async () => {
    const odd = "a\u0000b\ud800c\udfff'); drop table pagehand_turns; -- \\u0000 😀";
    const model = scriptedModel([
      { text: [odd, ""], delayMs: 250, ...call("ping", { odd }) },
      ({ results }) => results[0].result,
    ]);
    const { database } = await create();
    const user = connect(startAgent({ database, model, authenticate: () => odd }));
    const page = {
      ...pageWith([{ ...PING, description: odd }]),
      context: { [odd]: { data: odd } },
    };
    const start = opening(odd, page);
    await user.turn(start);
    await user.turn(answering(start, odd));

    const [turn] = (await user.read(start)).turns;
    // What the model writes or reads is mended, since providers refuse half a surrogate pair.
    const mended = odd.toWellFormed();
    expect([turn.text, answerOf(turn)]).toEqual([odd, mended + mended]);
    expect(turn.steps[0].calls[0].arguments).toEqual({ odd: mended });
    expect((await user.list())[0].title).toBe(odd);
    expect(model.requests[1].tools[0].description).toBe(mended);
    expect((await user.read({ conversationId: "a%00b" })).status).toBe(404);
  });

  test("a turn that waits too long ends as cancelled, and the conversation goes on", async () => {
    const { database } = await create();
    const user = connect(startAgent({ database, limits: { waitingMs: 100, leaseMs: 1_000 } }));
    const start = opening("ping");
    await user.turn(start);
    const { turn } = await user.watch(start.ids);
    expect([turn.status, turn.steps[0].calls[0].outcome.status]).toEqual(["CANCELED", "unknown"]);
    expect((await user.turn(answering(start))).turn.status).toBe("CANCELED");
    expect((await user.turn(followUp(start))).turn.status).toBe("DONE");
  });

  test("retention deletes idle conversations and long unused catalogs, and nothing else", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database }));
    const [old, revived, recent] = [opening("Hi", pageWith([], "old")), opening(), opening()];
    for (const start of [old, revived]) await user.turn(start);
    await query(`update pagehand_conversations set updated_at = ${Date.now() - 31 * DAY}`);
    await query(`update pagehand_catalog_keys set used_at = ${Date.now() - 31 * DAY}`);
    await user.turn(followUp(revived));
    await user.turn(recent);

    startAgent({ database, retentionDays: 30, limits: { leaseMs: 1_000 } });
    await expect
      .poll(() => countRows(query))
      .toEqual({ conversations: 2, turns: 3, catalogs: 1, catalog_keys: 1 });
    expect((await user.read(old)).status).toBe(404);
  });

  test("deleting a user leaves no row of theirs, and all of the others'", async () => {
    const { database, query } = await create();
    const agent = startAgent({ database, authenticate: byHeader });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
    const kept = opening("ping");
    await bob.turn(kept);
    const keys = () => query("select key from pagehand_counters order by key");
    const before = [await countRows(query), await keys()];
    await ann.turn(opening("ping"));
    await ann.turn(opening("Hi", pageWith([{ ...PING, name: "own" }], "own")));

    await agent.deleteUser("ann");
    expect([await countRows(query), await keys()]).toEqual(before);
    expect(await ann.list()).toEqual([]);
    expect(answerOf((await bob.turn(answering(kept))).turn)).toBe("Got pong.");
  });

  test("keeps only an owner's latest catalogs, and asks for a dropped one again", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database, limits: { catalogsPerOwner: 2 } }));
    for (const name of ["a", "b", "c", "d"])
      await user.turn(opening("Hi", pageWith([{ ...PING, name }], name)));
    expect(await countRows(query)).toMatchObject({ catalogs: 2, catalog_keys: 2 });
    const byKey = (catalogKey) => user.turn(opening("Hi", { journal: "", catalogKey }));
    expect((await byKey("a")).error.code).toBe("catalog_missing");
    expect((await byKey("d")).status).toBe(200);
  });

  test("refuses a database of a newer release, and changes nothing in it", async () => {
    const { database, query } = await create();
    await query("create table pagehand_schema (version integer)");
    await query("insert into pagehand_schema values (999)");
    const isFile = existsSync(database);
    const contents = async () =>
      isFile
        ? [readFileSync(database).toString("hex"), existsSync(`${database}-wal`)]
        : [
            await query("select xmin::text, version from pagehand_schema"),
            await query("select relname from pg_class where relname like 'pagehand%'"),
          ];
    const before = await contents();

    const agent = startAgent({ database });
    await expect(agent.ready()).rejects.toThrow(/newer release.*schema 999.*Upgrade/);
    expect((await connect(agent).turn(opening())).status).toBe(503);
    await agent.close();
    expect(await contents()).toEqual(before);
  });
});

describe("a SQLite file", () => {
  test("is private, is whole after closing, and holds no trace of a deleted user", async () => {
    const database = join(temporaryFolder(), "new folder", "pagehand.db");
    const agent = startAgent({ database, authenticate: byHeader });
    for (const name of ["ann", "bob"])
      await connect(agent, signedInAs(name)).turn(opening(`secret of ${name}`));
    await agent.deleteUser("ann");
    await agent.close();

    expect(statSync(database).mode & 0o777).toBe(0o600);
    expect(statSync(`${database}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
    const bytes = readFileSync(database, "latin1");
    expect(["ann", "bob"].filter((name) => bytes.includes(`secret of ${name}`))).toEqual(["bob"]);
  });

  test("that another writer holds is waited for, with the event loop free", async () => {
    const database = join(temporaryFolder(), "pagehand.db");
    const agent = startAgent({ database });
    await agent.ready();
    const writer = new Libsql(database);
    writer.exec("begin immediate");
    setTimeout(() => writer.exec("commit"), 200);
    expect((await connect(agent).turn(opening())).turn.status).toBe("DONE");
    writer.close();
  });
});
