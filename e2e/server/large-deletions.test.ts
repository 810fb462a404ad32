import { expect, test } from "vitest";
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
});

test("retention spares what is left of a conversation that gets a message while it is deleted", async () => {
  const { database, query } = sqliteFile();
  const user = connect(startAgent({ database }));
  const start = opening();
  await user.turn(start);
  await user.turn(followUp(start));
  await user.turn(followUp(start));
  await query("update pagehand_turns set body = body || format('%3000000s', '')");
  await query("update pagehand_conversations set updated_at = 0");
  // What a new message does to its conversation, here as soon as the first piece is gone.
  await query(`create trigger new_message after delete on pagehand_turns
    begin update pagehand_conversations set updated_at = unixepoch() * 1000; end`);

  await startAgent({ database, retentionDays: 30 }).sweep();
  expect(await countRows(query)).toMatchObject({ conversations: 1, turns: 2 });
  expect((await user.turn(followUp(start))).turn.status).toBe("DONE");
});
