// What real turns add to the console's views, and what takes it away again.
import { call, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { ModelError } from "../../src/server/models/model.js";
import { openStore } from "../../src/server/store/open-store.js";
import { openRecording } from "../released/recording.js";
import { byHeader, signedInAs, startAgent } from "../server/agents.js";
import { answering, connect, followUp, opening, PING, pageWith } from "../server/api.js";
import { describeStores } from "../server/stores.js";
import { silentLogger } from "../support/agent.js";
import { fillDatabase } from "../support/console-data/fill-database.js";
import { startConsole } from "./views.js";

const declared = (...names) =>
  pageWith(
    names.map((name) => ({ ...PING, name })),
    names.join("-"),
  );
const byName = ({ functions }) => Object.fromEntries(functions.map((fn) => [fn.name, fn]));
const rate = (user, { turnId }, feedback) =>
  user.ask("POST", `/turns/${turnId}/feedback`, { feedback });
const reporting = ({ ids }, outcome) => ({ ...ids, results: { [`${ids.turnId}_0`]: outcome } });

/** "call NAME" calls that function, and "search WORDS" searches. */
const obedientModel = () =>
  scriptedModel(({ userText, step }) => {
    const [verb, ...rest] = userText.split(" ");
    if (step === 0 && verb === "call") return call(rest[0]);
    if (step === 0 && verb === "search") return call("search_docs", { query: rest.join(" ") });
    return "Hi.";
  });

const start = (options) =>
  startConsole({ model: obedientModel(), limits: { turnsPerMinute: 0 }, ...options });

describeStores((create) => {
  test("a turn shows at once, and feedback, a retry, a new answer and an edit each change the figures", async () => {
    const { database } = await create();
    const fail = () => Promise.reject(new ModelError("rejected", "No."));
    const model = scriptedModel([fail, "Apples.", "Pears.", "Plums."]);
    const { agent, view, titles } = start({ database, model });
    const totals = async () => (await view("overview")).totals;
    const [ann, first] = [connect(agent, signedInAs("ann")), opening("Name a fruit")];

    const failed = await ann.turn(first);
    expect(await view("overview")).toMatchObject({
      totals: { turns: 1, users: 1, endings: { DONE: 0, ERROR: 1 } },
      errors: [{ code: "model_rejected", count: 1 }],
    });

    const { turn } = await ann.turn({
      ...first.ids,
      retry: failed.turn.revision,
      page: pageWith(),
    });
    await rate(ann, first, { rating: "down", comment: "Too sour" });
    const rated = await totals();
    expect(rated).toMatchObject({
      turns: 1,
      endings: { DONE: 1, ERROR: 0 },
      feedback: { down: 1 },
    });
    expect(rated.models).toMatchObject([{ model: "scripted", outputTokens: rated.outputTokens }]);
    expect(await titles({ ending: "ERROR" })).toEqual([]);

    await ann.turn({ ...first.ids, regenerate: turn.revision, page: pageWith() });
    await rate(ann, first, { rating: "up" });
    expect(await totals()).toMatchObject({ turns: 1, feedback: { up: 1, down: 1 } });
    expect((await totals()).outputTokens).toBeGreaterThan(rated.outputTokens);
    expect(await titles({ q: "sour apples pears" })).toEqual(["Name a fruit"]);

    await ann.turn({
      ...followUp(first),
      message: { text: "Name another", replaces: first.turnId },
    });
    expect(await totals()).toMatchObject({ turns: 2, users: 1, endings: { DONE: 2 } });
    expect(await titles({ q: "fruit plums" })).toEqual(["Name another"]);
  });

  test("functions are counted by how their calls ended, with those never called", async () => {
    const { database } = await create();
    const tools = [{ name: "book", description: "Books.", handler: () => "booked", undo() {} }];
    const { agent, view } = start({ database, tools });
    const ann = connect(agent, signedInAs("ann"));
    const error =
      'Invalid arguments for "ping": lines.0.sku: is required; lines.1.sku: is required; note: is too long';
    for (const outcome of [
      { status: "success" },
      { status: "error", code: "invalid_arguments", error },
      { status: "error", code: "__proto__", error: "\0" },
      { status: "cancelled", code: "declined" },
    ]) {
      const request = opening("call ping", declared("ping", "idle"));
      await ann.turn(request);
      expect((await ann.turn(reporting(request, outcome))).turn.status).toBe("DONE");
    }
    const booking = opening("call book");
    await ann.turn(booking);
    expect(byName(await view("functions")).book).toMatchObject({
      calls: 1,
      undos: 0,
      runsOn: "server",
    });
    await ann.ask("POST", "/undo", { callId: `${booking.turnId}_0`, runOnServer: true });

    const { ping, idle, book } = byName(await view("functions"));
    expect(ping).toMatchObject({
      calls: 4,
      failures: 2,
      failuresByCode: [
        { code: "__proto__", count: 1 },
        { code: "invalid_arguments", count: 1 },
      ],
      invalidFields: [
        { field: "lines.*.sku", count: 1 },
        { field: "note", count: 1 },
      ],
      declines: 1,
    });
    expect(idle).toMatchObject({ calls: 0, description: "Pings.", runsOn: "page" });
    expect(book.undos).toBe(1);
  });

  test("gaps group alike turns, and lead to their conversations", async () => {
    const { agent, view, titles } = start({ database: (await create()).database });
    const ann = connect(agent, signedInAs("ann"));
    for (const text of [
      "call export_all",
      "call exportAll",
      "search gift cards",
      "search the Card gift 2",
    ])
      await ann.turn(opening(text));
    const clicking = opening("call actOnPage", declared("actOnPage"));
    await ann.turn(clicking);
    await ann.turn(answering(clicking));
    const disliked = opening("call ping");
    await ann.turn(disliked);
    await ann.turn(answering(disliked));
    await rate(ann, disliked, { rating: "down", comment: "Wrong" });

    const { gaps } = await view("gaps");
    expect(gaps).toMatchObject([
      { kind: "unknown-function", count: 2 },
      { kind: "fruitless-search", count: 2 },
      { kind: "page-control", count: 1, label: "call actOnPage" },
      {
        kind: "thumbs-down",
        label: "Answers after ping",
        examples: [{ turnId: disliked.turnId, comment: "Wrong" }],
      },
    ]);
    const found = await titles({ gapKind: gaps[0].kind, gapKey: gaps[0].key });
    expect(found.sort()).toEqual(["call exportAll", "call export_all"]);
  });

  test("a search finds words in any script, and is never read as syntax", async () => {
    const { agent, titles } = start({ database: (await create()).database });
    const texts = ["Crème brûlée NOT ordered", "注文の配送状況", "Где мой заказ", "how to"];
    for (const text of texts) await connect(agent, signedInAs("ann")).turn(opening(text));
    for (const [q, index] of [
      ["creme ORDER", 0],
      ['"brûlée* NOT', 0],
      ["配送", 1],
      ["ЗАКАЗ", 2],
      ["how & !to:", 3],
    ])
      expect(await titles({ q }), q).toEqual([texts[index]]);
    for (const q of ["creme OR заказ", "'; -- %", "*"]) expect(await titles({ q }), q).toEqual([]);
  });

  test("a tenant's staff find nothing of another tenant in any view", async () => {
    const forUser = ({ id }) => ({ tenant: id });
    const { agent, view, titles } = start({ database: (await create()).database, forUser });
    for (const name of ["north", "south"])
      await connect(agent, signedInAs(name)).turn(
        opening(`call ${name}Wish`, declared(`${name}Only`)),
      );

    const staffOf = "north";
    expect((await view("overview", { staffOf })).totals).toMatchObject({ turns: 1, users: 1 });
    expect(await titles({ staffOf, q: "call" })).toEqual(["call northWish"]);
    expect(await titles({ staffOf, user: "south" })).toEqual([]);
    expect(Object.keys(byName(await view("functions", { staffOf })))).toEqual(["northOnly"]);
    expect((await view("gaps", { staffOf })).gaps).toMatchObject([{ label: "northWish" }]);
    expect((await view("session", { staffOf })).tenants).toEqual([]);
    expect((await view("session")).tenants).toEqual(["north", "south"]);
  });

  test("a server without a console stores no user's id and no ledger, and an id comes with the next message", async () => {
    const { database, query } = await create();
    const plain = startAgent({ database, authenticate: byHeader });
    const [ann, first] = [connect(plain, signedInAs("ann")), opening()];
    await ann.turn(first);
    await plain.sweep();
    expect(await query("select user_id from pagehand_conversations")).toEqual([{ user_id: null }]);
    expect(await query("select * from pagehand_ledger_changes")).toEqual([]);

    const { agent, view } = start({ database });
    const user = async () => (await view("conversations", { user: "ann" })).conversations[0].user;
    expect(await user()).toEqual({ hash: expect.stringMatching(/^[\da-f]{64}$/) });
    await ann.via(agent).turn(followUp(first));
    expect((await user()).id).toBe("ann");
  });

  test("a deletion by a server without a console leaves nothing of the user in the ledger", async () => {
    const { database, query } = await create();
    const { agent, view } = start({ database });
    const requests = ["ann", "bo", "cy"].map((name) => opening(`search ${name} zeppelin`));
    for (const [index, name] of ["ann", "bo", "cy"].entries())
      await connect(agent, signedInAs(name)).turn(requests[index]);
    expect((await view("gaps")).gaps).toHaveLength(3);
    await agent.close();

    const plain = startAgent({ database, authenticate: byHeader, retentionDays: 1 });
    async function expectLeft(turns) {
      for (const table of ["entries", "examples", "search"])
        expect(await query(`select 1 from pagehand_ledger_${table}`), table).toHaveLength(turns);
      const users = await query("select 1 from pagehand_ledger_tallies where kind = 'user-days'");
      expect(users).toHaveLength(turns);
    }
    await connect(plain, signedInAs("ann")).remove(requests[0]);
    await expectLeft(2);
    await plain.deleteUser("bo");
    await expectLeft(1);
    await connect(plain, signedInAs("di")).turn(opening("Never recorded"));
    await query("update pagehand_conversations set updated_at = 0");
    await plain.sweep();
    await expectLeft(0);
    expect(await query("select * from pagehand_ledger_changes")).toEqual([]);
    expect(await query("select distinct kind from pagehand_ledger_tallies")).toEqual([
      { kind: "figures" },
    ]);
    expect((await start({ database }).view("overview")).totals).toMatchObject({
      turns: 4,
      users: 0,
    });
  });

  test("deleted turns keep their figures, unrecorded and unfinished ones too, but no name that the model made up", async () => {
    const { database, query } = await create();
    const { agent, view } = start({ database });
    await view("session");
    await agent.close();

    // The second call is over the limit, and is refused before its name is looked up.
    const model = scriptedModel(({ step }) =>
      step === 0 ? { calls: [{ name: "ping" }, { name: "mail_zeppelin" }] } : "Hi.",
    );
    const limits = { turnsPerMinute: 0, callsPerStep: 1 };
    const plain = startAgent({ database, model, limits, authenticate: byHeader });
    const [ann, ended, waiting] = [connect(plain, signedInAs("ann")), opening(), opening()];
    await ann.turn(ended);
    const error = 'Invalid arguments for "ping": zeppelin: is not allowed';
    await ann.turn(reporting(ended, { status: "error", code: "invalid_arguments", error }));
    await rate(ann, ended, { rating: "down", comment: "Zeppelin" });
    await ann.turn(waiting);
    const used = await query("select body from pagehand_turns");
    const tokens = used.reduce((sum, { body }) => sum + JSON.parse(body).usage.inputTokens, 0);
    expect(tokens).toBeGreaterThan(0);
    await plain.deleteUser("ann");

    const tallies = await query("select * from pagehand_ledger_tallies");
    expect(JSON.stringify(tallies)).not.toMatch(/zeppelin|[\da-f]{16}/i);
    const later = start({ database });
    expect((await later.view("overview")).totals).toMatchObject({
      turns: 2,
      users: 0,
      endings: { DONE: 1, CANCELED: 1 },
      feedback: { down: 1 },
      inputTokens: tokens,
    });
    expect((await later.view("functions")).functions).toMatchObject([
      {
        name: "ping",
        calls: 1,
        failuresByCode: [{ code: "invalid_arguments" }],
        invalidFields: [],
      },
    ]);
    expect((await later.view("gaps")).gaps).toEqual([]);
  });

  test("retention keeps the figures of older turns when a console first starts", async () => {
    const { database, query } = await create();
    await fillDatabase(database, { turns: 60, days: 5, until: Date.now() - 3 * 86_400_000 });
    const { agent, view } = start({ database, retentionDays: 1 });
    await agent.sweep();
    expect(await query("select id from pagehand_turns")).toEqual([]);
    expect((await view("overview")).totals).toMatchObject({ turns: 60, users: 0 });
  });

  test("a slice that fails half way counts nothing, and its turns are counted once later", async () => {
    const { database, query } = await create();
    const { agent, view } = start({ database });
    await view("session");
    // Examples are written after the tallies.
    await query("alter table pagehand_ledger_examples rename to away");
    await connect(agent, signedInAs("ann")).turn(opening("call nothing"));
    expect((await agent.fetch(new Request("http://localhost/console/api/overview"))).status).toBe(
      503,
    );
    await query("alter table away rename to pagehand_ledger_examples");
    expect((await view("overview")).totals).toMatchObject({ turns: 1, endings: { DONE: 1 } });
  });

  test("on a serverless host, requests alone catch up with an old database and say how far they are", async () => {
    const { database } = await create();
    await fillDatabase(database, { turns: 1_100, days: 5 });
    // The store by itself, since a server's first request brings along a pruning that would race.
    const store = openStore(database, silentLogger, AbortSignal.abort(), { hasConsole: true });
    onTestFinished(() => store.close());
    const { isCatchingUp, progress } = await store.ledger.session();
    expect({ isCatchingUp, total: progress.total }).toEqual({ isCatchingUp: true, total: 1_100 });
    expect(progress.done).toBeGreaterThan(0);
    expect((await store.ledger.session()).isCatchingUp).toBe(false);
    expect((await start({ database }).view("overview")).totals.turns).toBe(1_100);
  }, 180_000);

  test("the release's conversations are listed, searched and counted", async () => {
    const created = await create();
    const { agent } = await openRecording(created);
    await agent.ready();
    const { view, titles } = start({ database: created.database });
    const stored = await created.query("select id from pagehand_turns");
    expect((await view("overview")).totals.turns).toBe(stored.length);
    expect(await titles()).toHaveLength(
      (await created.query("select id from pagehand_conversations")).length,
    );
    expect(await titles({ q: "hold on", function: "save", ending: "ERROR" })).toEqual(["Save it"]);
  });
});

test("a call's time leaves out the wait for a person", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const { agent, view } = start({});
  const [ann, request] = [connect(agent, signedInAs("ann")), opening("call ping")];
  await ann.turn(request);
  for (const [sequence, state, ms] of [
    [1, "awaiting-approval", 60_000],
    [2, "running", 2_000],
  ]) {
    const progress = { sequence, calls: { [`${request.turnId}_0`]: { state } } };
    await ann.ask("POST", "/progress", { ...request.ids, progress });
    vi.setSystemTime(Date.now() + ms);
  }
  await ann.turn(answering(request));

  const { turns } = await view(`conversations/${request.conversationId}`);
  expect(Object.values(turns[0].calls)).toMatchObject([
    { durationMs: 2_000, approval: "approved" },
  ]);
  expect(byName(await view("functions")).ping.time.median / 2_000).toBeCloseTo(1, 1);
});

test("conversations that begin in the same millisecond are all listed", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const { agent, titles } = start({});
  for (let index = 0; index < 120; index++)
    await connect(agent, signedInAs(`user-${index}`)).turn(opening());
  expect(await titles({ limit: 200 })).toHaveLength(120);
});
