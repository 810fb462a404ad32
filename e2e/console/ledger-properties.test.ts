// Holds the ledger against a recount, while several servers change the turns and record them.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Connection } from "../../src/server/store/ledger/connection.js";
import { findConversations } from "../../src/server/store/ledger/find-conversations.js";
import { byHeader, signedInAs, startAgent } from "../server/agents.js";
import { connect } from "../server/api.js";
import { describeStores } from "../server/stores.js";
import { saveConversations, withDatabase } from "../support/console-data/fill-database.js";
import { generateConversations } from "../support/console-data/generate-turns.js";
import { TENANTS } from "../support/console-data/shop.js";
import {
  answerTime,
  findNaively,
  recountFigures,
  recountFunctions,
  recountGaps,
  turnsIn,
} from "./recount.js";
import { startConsole } from "./views.js";

const DAY_MS = 86_400_000;
const UNTIL = Date.UTC(2026, 5, 1);
const DAYS = 150;

const dayName = (daysBack) => new Date(UNTIL - daysBack * DAY_MS).toISOString().slice(0, 10);
const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });

const change = fc.record({
  kind: fc.constantFrom(
    "add",
    "add",
    "up",
    "down",
    "unrate",
    "delete",
    "delete by SQL",
    "delete user",
  ),
  target: fc.nat(),
});
const query = fc
  .record({
    ends: fc.noBias(
      fc.tuple(fc.integer({ min: -20, max: DAYS }), fc.integer({ min: -20, max: DAYS })),
    ),
    tenant: maybe(...TENANTS.slice(0, 2)),
    q: maybe("stock", "carrier stock", "配送", "linen"),
    ending: maybe("DONE", "DONE", "ERROR"),
    feedback: fc.constantFrom(undefined, undefined, undefined, "up", "down"),
    function: maybe("order.find", "product.search"),
  })
  .map(({ ends, ...rest }) => ({
    from: dayName(Math.max(...ends)),
    to: dayName(Math.min(...ends)),
    ...rest,
  }));
const round = fc.record({
  changes: fc.array(change, { minLength: 2, maxLength: 5 }),
  queries: fc.array(query, { minLength: 2, maxLength: 2 }),
});

/** Every third conversation goes on over many days. */
function addConversations(location, turns, seed) {
  const conversations = [...generateConversations({ turns, seed, days: DAYS, until: UNTIL })];
  for (const turn of conversations
    .filter((_, index) => index % 3 === 0)
    .flatMap(({ turns }) => turns)) {
    for (const time of ["createdAt", "firstTextAt", "endedAt"])
      if (turn[time]) turn[time] += turn.position * 4 * DAY_MS;
  }
  return withDatabase(location, (database) => saveConversations(database, conversations));
}

/** `turns` are all that there have been. Only those still `stored` have users. */
async function expectOverview(view, scope, turns, stored) {
  const { totals, days } = await view("overview", scope);
  const figuresOf = (range) => ({
    ...recountFigures(turnsIn(turns, range)),
    users: recountFigures(turnsIn(stored, range)).users,
  });
  expect(totals).toMatchObject(figuresOf(scope));
  expect(days).toMatchObject(days.map(({ day }) => figuresOf({ from: day, to: day })));
  expect(Boolean(totals.timeToAnswer)).toBe(totals.endings.DONE > 0);
  if (!totals.timeToAnswer) return;
  expect(Math.abs(totals.timeToAnswer.median / answerTime(turns, 50) - 1)).toBeLessThan(0.05);
  expect(Math.abs(totals.timeToAnswer.p95 / answerTime(turns, 95) - 1)).toBeLessThan(0.05);
}

async function expectFunctions(view, scope, turns) {
  const { functions } = await view("functions", scope);
  const found = functions.map(({ name, calls, failures, declines, undos }) => [
    name,
    { calls, failures, declines, undos },
  ]);
  expect(Object.fromEntries(found)).toEqual(recountFunctions(turns));
}

async function expectGaps(view, scope, turns) {
  const { gaps } = await view("gaps", scope);
  const found = Object.fromEntries(Object.keys(recountGaps([])).map((kind) => [kind, 0]));
  for (const { kind, count } of gaps) found[kind] += count;
  expect(found).toEqual(recountGaps(turns));
  const examples = gaps.flatMap(({ examples }) => examples.map(({ turnId }) => turnId));
  expect(turns.map(({ id }) => id)).toEqual(expect.arrayContaining(examples));
}

async function expectConversations(view, filter, turns) {
  const pages = [];
  do pages.push(await view("conversations", { ...filter, cursor: pages.at(-1)?.next, limit: 9 }));
  while (pages.at(-1).next);
  const found = pages.flatMap(({ conversations }) => conversations.map(({ id }) => id));
  expect(found).toEqual(findNaively(turns, filter));
  return pages;
}

/** Searches as a server does, but with a reach that a few hundred turns are beyond. */
function withShortReach(location, work) {
  return withDatabase(location, ({ db, kind }) =>
    work((_, filter) =>
      findConversations(new Connection(db, kind), filter, { searched: 12, sampled: 8 }),
    ),
  );
}

const readTurns = async (run) =>
  (await run("select body from pagehand_turns order by id")).map(({ body }) => JSON.parse(body));

describeStores((create) => {
  test("each view equals a recount of the turns, whatever has happened to them", async () => {
    const { database, query: run } = await create();
    await addConversations(database, 200, 0);
    const limits = { turnsPerMinute: 0 };
    const withoutConsole = startAgent({ database, limits, authenticate: byHeader });
    const [one, other] = [startConsole({ database }), startConsole({ database })];
    await one.view("session");

    const lastSeen = new Map();
    async function storedTurns() {
      const turns = await readTurns(run);
      for (const turn of turns) lastSeen.set(turn.id, turn);
      return turns;
    }

    let seed = 0;
    async function apply({ kind, target }) {
      if (kind === "add") return addConversations(database, 30, ++seed);
      const rows = await run(`select turns.id, conversation_id, user_id from pagehand_turns as turns
        join pagehand_conversations on pagehand_conversations.id = conversation_id
        where user_id is not null and status = 'DONE' order by turns.id`);
      const { id, conversation_id: conversationId, user_id } = rows[target % rows.length];
      const user = connect(withoutConsole, signedInAs(JSON.parse(user_id)));
      if (kind === "delete user") return withoutConsole.deleteUser(JSON.parse(user_id));
      if (kind === "delete by SQL") {
        // No server sees this coming, so only what has been recorded stays.
        await one.view("session");
        return run(`delete from pagehand_conversations where id = '${conversationId}'`);
      }
      const feedback = kind === "unrate" ? null : { rating: kind };
      const reply = await (kind === "delete"
        ? user.remove({ conversationId })
        : user.ask("POST", `/turns/${id}/feedback`, { feedback }));
      expect(reply.status).toBe(200);
    }

    async function applyAll(changes) {
      for (const next of changes) {
        await storedTurns();
        await apply(next);
      }
    }

    for (const { changes, queries } of fc.sample(round, { seed: 17, numRuns: 10 })) {
      await Promise.all([applyAll(changes), one.view("session"), other.view("session")]);
      const [all] = await Promise.all([storedTurns(), one.view("session"), other.view("session")]);
      for (const filter of queries) {
        const scope = { from: filter.from, to: filter.to, tenant: filter.tenant };
        const turns = turnsIn(all, scope);
        const everSeen = turnsIn([...lastSeen.values()], scope);
        await expectOverview(one.view, scope, everSeen, turns);
        await expectFunctions(other.view, scope, everSeen);
        await expectGaps(one.view, scope, turns);
        await expectConversations(other.view, scope, all);
        await expectConversations(one.view, filter, all);
      }
    }

    await run("delete from pagehand_conversations");
    await withoutConsole.sweep();
    for (const table of ["entries", "examples", "search", "changes", "backlog"])
      expect(await run(`select * from pagehand_ledger_${table}`), table).toEqual([]);
    const kinds = await run("select distinct kind from pagehand_ledger_tallies order by kind");
    expect(kinds.map(({ kind }) => kind)).toEqual(["figures", "function", "tenant"]);
    const scope = { from: dayName(DAYS + 1), to: dayName(-30) };
    await expectOverview(one.view, scope, [...lastSeen.values()], []);
  }, 180_000);

  test("a search that stops early says where, and its cursors find all, whatever other tenants have", async () => {
    const { database, query: run } = await create();
    await addConversations(database, 400, 0);
    const { view } = startConsole({ database });
    await view("session");
    const turns = await readTurns(run);
    const range = { from: dayName(DAYS + 1), to: dayName(-30) };
    const common = { ...range, q: "order", ending: "DONE" };
    const ofTenant = { ...common, tenant: TENANTS[0] };
    const stops = (pages) => pages.filter(({ searchedBackTo }) => searchedBackTo);

    await withShortReach(database, async (search) => {
      for (const filter of fc.sample(query, { seed: 17, numRuns: 25 }))
        await expectConversations(search, filter, turns);

      const pages = await expectConversations(search, common, turns);
      const [{ searchedBackTo }] = stops(pages);
      const upToThere = pages.slice(0, pages.indexOf(stops(pages)[0]) + 1);
      const later = turns.filter(({ createdAt }) => createdAt >= Date.parse(searchedBackTo));
      const isLater = (id) => later.some(({ conversationId }) => conversationId === id);
      expect(upToThere.flatMap(({ conversations }) => conversations.map(({ id }) => id))).toEqual(
        findNaively(turns, common).filter(isLater),
      );
      // A rare word makes any search cheap, so one request does it.
      const rare = { ...common, q: "order zeppelin" };
      expect(await expectConversations(search, rare, turns)).toHaveLength(1);

      const before = await expectConversations(search, ofTenant, turns);
      expect(stops(before)).not.toEqual([]);
      await run(`delete from pagehand_conversations where coalesce(tenant, '') != '${TENANTS[0]}'`);
      expect(await expectConversations(search, ofTenant, turns)).toEqual(before);
    });
  }, 180_000);
});
