import { expect, test } from "vitest";
import { startConsole } from "../console/views.js";
import { byHeader, signedInAs, startAgent } from "./agents.js";
import { connect, followUp, opening, withFiles } from "./api.js";
import { countRows, describeStores, sqliteFile } from "./stores.js";

describeStores((create) => {
  test("a user who has more than one statement deletes is deleted whole, and nobody else", async () => {
    const { database, query } = await create();
    const agent = startAgent({ database, authenticate: byHeader, limits: { turnsPerMinute: 0 } });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
    const upload = async (user) => (await user.upload("a".repeat(3_000_000))).file;
    const start = opening();
    await ann.turn(withFiles(start, await upload(ann), await upload(ann)));
    await ann.turn(followUp(start));
    // Space after a turn's JSON makes it large, and changes nothing else.
    await query("update pagehand_turns set body = body || format('%3000000s', '')");
    await upload(ann);
    await upload(ann);
    for (let count = 0; count < 100; count++) await ann.turn(opening());
    await bob.turn(withFiles(opening(), await upload(bob)));

    await agent.deleteUser("ann");
    expect(await countRows(query)).toMatchObject({ conversations: 1, turns: 1 });
    expect(await query("select distinct file_id from pagehand_file_chunks")).toHaveLength(1);
    expect(await bob.list()).toHaveLength(1);
  });

  test("a deletion that breaks off leaves nothing to see, and the next sweep finishes it", async () => {
    const { store, user, start, file, other } = await halfDeleted(await create());
    const restarted = startAgent({ database: store.database, authenticate: byHeader });
    const ann = user.via(restarted);
    expect((await ann.list()).map(({ id }) => id)).toEqual([other.conversationId]);
    expect((await ann.read(start)).status).toBe(404);
    expect((await ann.watch(start.ids)).status).toBe(404);
    expect((await ann.turn(followUp(start))).status).toBe(404);
    expect((await ann.download(file)).status).toBe(404);
    const rated = [];
    for await (const { conversationId } of restarted.listFeedback()) rated.push(conversationId);
    expect(rated).toEqual([other.conversationId]);

    await store.mend();
    await restarted.sweep();
    expect(await countRows(store.query)).toMatchObject({ conversations: 1, turns: 1 });
    expect(await store.query("select id from pagehand_files")).toEqual([]);
  });

  test("the console shows nothing of a deletion that broke off", async () => {
    const { database, query } = await create();
    const { view } = startConsole({ database });
    await view("session");
    const { start, other } = await halfDeleted({ database, query });
    const { conversations } = await view("conversations");
    expect(conversations.map(({ id }) => id)).toEqual([other.conversationId]);
    const gaps = JSON.stringify(await view("gaps"));
    expect(gaps).toContain(other.conversationId);
    expect(gaps).not.toContain(start.conversationId);
  });

  test("the ids of a deletion that broke off can be used again at once", async () => {
    const { store, user, start } = await halfDeleted(await create());
    await store.mend();
    const again = await user.turn({ ...start, message: { text: "Anew", opens: true } });
    expect(again.turn.status).toBe("DONE");
    expect((await user.read(start)).turns.map(({ text }) => text)).toEqual(["Anew"]);
  });

  test("deleting a user takes along what an earlier deletion left", async () => {
    const { store, agent } = await halfDeleted(await create());
    await store.mend();
    await agent.deleteUser("ann");
    expect(await countRows(store.query)).toMatchObject({ conversations: 0, turns: 0 });
  });
});

test("retention spares a conversation that gets a message after it was found idle", async () => {
  const { database, query } = sqliteFile();
  const user = connect(startAgent({ database }));
  const start = opening();
  await user.turn(start);
  await query("update pagehand_conversations set updated_at = 0");
  // The ledger records a conversation just before it goes. The trigger does what a message would.
  await query(`insert into pagehand_ledger values (null, 0, 0);
    create trigger new_message after insert on pagehand_ledger_entries
    begin update pagehand_conversations set updated_at = unixepoch() * 1000; end`);

  await startAgent({ database, retentionDays: 30 }).sweep();
  expect((await user.turn(followUp(start))).turn.position).toBe(1);
});

/** A user has deleted a conversation of three large turns, and the last statement of that failed. */
async function halfDeleted({ database, query }) {
  const agent = startAgent({ database, authenticate: byHeader });
  const user = connect(agent, signedInAs("ann"));
  const { file } = await user.upload("Some words");
  const [start, other] = [opening(), opening()];
  const turns = [withFiles(start, file), followUp(start), followUp(start)];
  for (const turn of turns) await user.turn(turn);
  await user.turn(other);
  for (const { turnId } of [...turns, other])
    await user.ask("POST", `/turns/${turnId}/feedback`, { feedback: { rating: "down" } });
  await query("update pagehand_turns set body = body || format('%3000000s', '')");

  await query(`create table obstacle (id text references pagehand_conversations (id));
    insert into obstacle values ('${start.conversationId}')`);
  expect((await user.remove(start)).status).toBe(503);
  expect(await countRows(query)).toMatchObject({ conversations: 2, turns: 2 });
  const store = { database, query, mend: () => query("delete from obstacle") };
  return { store, agent, user, start, file, other };
}
