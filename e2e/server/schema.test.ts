import { readFileSync } from "node:fs";
import { ModelError } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { pingModel, startAgent } from "./agents.js";
import { answering, connect, followUp, opening } from "./api.js";
import { describeStores } from "./stores.js";

const sqlText = (text) => `'${text.replaceAll("'", "''")}'`;

/** PostgreSQL's driver gives a `bigint` as text. */
const withNumbers = (row) =>
  Object.fromEntries(
    Object.entries(row).map(([key, value]) => [key, /^\d+$/.test(value) ? Number(value) : value]),
  );

/** Fills the database as the release left it, and returns a finished turn of that. */
async function loadRelease({ database, query }) {
  const store = database.startsWith("postgres:") ? "postgres" : "sqlite";
  await query(readFileSync(new URL(`../released/${store}.sql`, import.meta.url), "utf8"));
  const rows = await query("select document from pagehand_turns");
  return rows.map(({ document }) => JSON.parse(document)).find(({ status }) => status === "DONE");
}

function insertOld(turn, document = JSON.stringify(turn)) {
  return `insert into pagehand_turns (id, conversation_id, position, revision, document)
    values ('${turn.id}', '${turn.conversationId}', ${turn.position}, 0, ${sqlText(document)});`;
}

describeStores((create) => {
  test("a turn's status, usage and times are columns, which follow a retry", async () => {
    const { database, query } = await create();
    let requests = 0;
    const ping = pingModel();
    async function generate(request) {
      if (++requests === 2) throw new ModelError("unauthorized", "No.");
      const usage = { inputTokens: 100, cachedInputTokens: 40, outputTokens: 7 };
      return { ...(await ping.generate(request)), usage };
    }
    const user = connect(startAgent({ database, model: { id: "counted", generate } }));
    const row = async () => withNumbers((await query("select * from pagehand_turns"))[0]);
    const start = opening("ping");

    await user.turn(start);
    expect(await row()).toMatchObject({ status: "WAITING", first_text_at: null, ended_at: null });
    const { turn } = await user.turn(answering(start));
    const failed = await row();
    expect(failed).toMatchObject({ status: "ERROR", error_code: "model_unauthorized" });
    await user.turn({ ...start.ids, retry: turn.revision });
    const done = await row();
    expect(done).toMatchObject({
      status: "DONE",
      error_code: null,
      input_tokens: 200,
      cached_input_tokens: 80,
      output_tokens: 14,
    });
    const times = [done.created_at, failed.ended_at, done.first_text_at, done.ended_at];
    expect(times).toEqual(times.toSorted((a, b) => a - b));
  });

  test("a replaced turn leaves its conversation and its position, but not the table", async () => {
    const { database, query } = await create();
    const model = scriptedModel(() => "Hi.");
    const user = connect(startAgent({ database, model }));
    const start = opening("First");
    await user.turn(start);
    await user.turn(followUp(start, "Mistyped"));
    await query("update pagehand_turns set replaced_by = 'another' where position = 1");

    expect((await user.turn(followUp(start, "Mended"))).turn.position).toBe(1);
    expect((await user.read(start)).turns.map(({ text }) => text)).toEqual(["First", "Mended"]);
    expect(JSON.stringify(model.requests[2].messages)).not.toContain("Mistyped");
    expect(await query("select id from pagehand_turns")).toHaveLength(3);
  });

  test("two servers upgrade many turns of any size together, and lose none", async () => {
    const store = await create();
    const old = await loadRelease(store);
    // Large turns end a batch early, and a provider's usage was stored unchecked.
    const copies = Array.from({ length: 450 }, (_, n) => ({
      ...old,
      id: `copy-${n}`,
      position: 100 + n,
      text: n % 200 === 7 ? "é".repeat(1_500_000) : `Copy ${n} \u0000`,
      usage: { inputTokens: n, cachedInputTokens: "012", outputTokens: 0.6 },
    }));
    await store.query(`begin; ${copies.map((turn) => insertOld(turn)).join("")} commit;`);
    await Promise.all([1, 2].map(() => startAgent({ database: store.database }).ready()));

    const rows = await store.query(
      "select * from pagehand_turns where position >= 100 order by position",
    );
    expect(rows.map(({ body }) => JSON.parse(body).message[0].text)).toEqual(
      copies.map(({ text }) => text),
    );
    expect(withNumbers(rows[449])).toMatchObject({
      status: "DONE",
      created_at: old.createdAt,
      ended_at: old.steps.at(-1).at,
      input_tokens: 449,
      cached_input_tokens: 0,
      output_tokens: 1,
    });
  });

  test("an upgrade that fails halfway leaves the database as it was", async () => {
    const store = await create();
    const old = await loadRelease(store);
    await store.query(insertOld({ ...old, id: "broken", position: 100 }, "{"));
    const contents = () => store.query("select * from pagehand_turns, pagehand_schema order by id");
    const before = await contents();
    const agent = startAgent({ database: store.database });
    await expect(agent.ready()).rejects.toThrow(/turn broken/);
    await agent.close();
    expect(await contents()).toEqual(before);
  });

  test("a server of the release can't write a turn into the upgraded database", async () => {
    const store = await create();
    await loadRelease(store);
    await startAgent({ database: store.database }).ready();
    await expect(store.query("update pagehand_turns set document = '{}'")).rejects.toThrow(
      /document/,
    );
  });
});
