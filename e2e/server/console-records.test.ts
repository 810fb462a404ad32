import { readFileSync } from "node:fs";
import { ModelError } from "pagehand/server";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { stopTheDate } from "../support/stop-the-date.js";
import { until } from "../support/until.js";
import { heldModel, pingModel } from "./agents.js";
import { followUp, opening, withFiles } from "./api.js";
import { byStaffHeader, staffOf, startConsole, unzip } from "./console-api.js";
import { describeStores } from "./stores.js";

const USAGE = { inputTokens: 1_000, cachedInputTokens: 400, outputTokens: 100 };

/** Each of its steps counts as 740 tokens of a budget. */
function countedModel(id = "counted") {
  const model = pingModel();
  return {
    id,
    generate: async (request) => ({ ...(await model.generate(request)), usage: USAGE }),
  };
}

async function sendWithFile(user, text, name = "notes.txt") {
  const { file } = await user.upload(`File of: ${text}`, { name });
  const request = withFiles(opening(text), file);
  await user.turn(request);
  return { ...request, file, path: `conversations/${request.conversationId}` };
}

describeStores((create) => {
  const start = async (options = {}) =>
    startConsole({ database: (await create()).database, ...options });

  test("a tenant's staff reach only that tenant's part of a user who is in two", async () => {
    const { owner, staff, user } = await start();
    const own = await sendWithFile(user("ann@acme"), "Acme words");
    const other = await sendWithFile(user("ann@globex"), "Globex words");
    const outside = await sendWithFile(user("ann"), "Private words");
    const { file: unsent } = await user("ann@globex").upload("Not sent");
    await user("bob@globex").turn(opening("Globex words"));
    const acme = staff("acme");

    for (const { path, turnId, file } of [other, outside]) {
      for (const route of [
        path,
        `${path}/turns/${turnId}/case`,
        `${path}/files/${file.id}`,
        `${own.path}/turns/${turnId}/case`,
        `${own.path}/files/${file.id}`,
      ])
        expect((await acme.send(route)).status, route).toBe(404);
      expect((await acme.send(`${own.path}?cursor=${turnId}`)).status).toBe(400);
    }
    expect((await acme.send(`${own.path}/files/${unsent.id}`)).status).toBe(404);
    expect(await acme.text(`${own.path}/files/${own.file.id}`)).toBe("File of: Acme words");
    for (const route of ["overview", "conversations.csv", "budgets", "users/ann/export"])
      expect((await acme.send(`${route}?tenant=globex`)).status, route).toBe(403);

    expect(await acme.get("session")).toMatchObject({ tenant: "acme", tenants: [] });
    expect((await acme.get("overview")).totals).toMatchObject({ turns: 1, users: 1 });
    expect((await acme.get("conversations?q=words&user=ann")).conversations).toMatchObject([
      { id: own.conversationId },
    ]);
    expect(await acme.text("conversations.csv")).not.toMatch(/Globex|Private/);
    expect(await acme.get("users/bob")).toEqual(await acme.get("users/nobody"));
    expect((await acme.remove("users/bob")).error.code).toBe("user_not_found");

    const files = await unzip((await acme.send("users/ann/export")).body);
    expect(Object.keys(files)).toEqual([
      `conversations/${own.conversationId}.json`,
      `files/${own.file.id}/notes.txt`,
      "user.json",
    ]);
    expect(await acme.remove("users/ann")).toMatchObject({ conversations: 1, files: 1 });
    expect(await owner.get("users/ann")).toMatchObject({ conversations: 2, files: 3 });
    expect(await owner.get("users/bob")).toMatchObject({ conversations: 1 });
  });

  test("an export has all of a user, and nothing is left after a deletion", async () => {
    const { database, query } = await create();
    const { agent, owner, user } = startConsole({ database, limits: { turnsPerMinute: 0 } });
    const ann = user("ann");
    const first = await sendWithFile(ann, "First wording", "../../a:b.txt");
    const edit = followUp(first, "Second wording");
    await ann.turn({ ...edit, message: { ...edit.message, replaces: first.turnId } });
    const large = "Line of a large file\n".repeat(60_000);
    const { file: unsent } = await ann.upload(large, { name: "größe.txt" });
    await user("bob").turn(opening("Bob asks"));

    const files = await unzip(await agent.exportUser("ann"));
    const summary = JSON.parse(files["user.json"]);
    expect(summary.user.id).toBe("ann");
    const pathOf = ({ id }) => summary.files.find((file) => file.id === id).path;
    expect(files[pathOf(first.file)]).toBe("File of: First wording");
    expect(pathOf(first.file)).toMatch(/^files\/[\w-]+\/\w[\w.]*\.txt$/);
    expect(pathOf(unsent)).toBe(`files/${unsent.id}/größe.txt`);
    expect(files[pathOf(unsent)] === large).toBe(true);
    const { turns } = JSON.parse(files[`conversations/${first.conversationId}.json`]);
    expect(turns.map(({ messages, replacedBy }) => [messages[0].content, replacedBy])).toEqual([
      ["First wording", edit.turnId],
      ["Second wording", undefined],
    ]);
    expect(Object.keys(files).filter((path) => path.startsWith("catalogs/"))).toHaveLength(1);
    expect(Object.values(files).join()).not.toContain("Bob");

    const byHash = await unzip((await owner.send(`users/${summary.user.hash}/export`)).body);
    expect(Object.keys(byHash)).toEqual(Object.keys(files));
    expect(JSON.parse(byHash["user.json"]).user).toEqual(summary.user);

    expect((await owner.get("conversations?q=wording")).conversations).toHaveLength(1);
    await owner.remove(`users/${summary.user.hash}`);
    expect((await owner.get("conversations?q=wording")).conversations).toEqual([]);
    expect((await owner.send(first.path)).status).toBe(404);
    expect(await query("select file_id from pagehand_file_chunks")).toEqual([]);
    expect(Object.keys(await unzip(await agent.exportUser("ann")))).toEqual(["user.json"]);
    expect(await user("bob").list()).toHaveLength(1);
  });

  test("the release's conversations can be read, saved as cases, exported and deleted by their hash", async () => {
    const { database, query } = await create();
    const store = database.startsWith("postgres:") ? "postgres" : "sqlite";
    await query(readFileSync(new URL(`../released/${store}.sql`, import.meta.url), "utf8"));
    const stored = await query("select id, owner from pagehand_conversations");
    const { owner } = startConsole({ database });

    expect(stored.length).toBeGreaterThan(1);
    for (const { id, owner: hash } of stored) {
      const { conversation, turns } = await owner.get(`conversations/${id}`);
      expect(conversation.user).toEqual({ hash });
      for (const { id: turnId, messages } of turns) {
        const { yaml } = await owner.get(`conversations/${id}/turns/${turnId}/case`);
        expect(yaml).toContain(messages[0].content.split(/\W/)[0]);
      }
      const files = await unzip((await owner.send(`users/${hash}/export`)).body);
      expect(JSON.parse(files[`conversations/${id}.json`]).turns).toHaveLength(turns.length);
    }
    for (const hash of new Set(stored.map((row) => row.owner))) await owner.remove(`users/${hash}`);
    expect(await query("select id from pagehand_turns")).toEqual([]);
  });

  test("a budget has the limit that forUser gave, and a tenant's staff see only their own", async () => {
    stopTheDate();
    const { owner, staff, user } = await start({
      model: countedModel(),
      forUser: ({ tenant }) => ({
        tenant,
        limits: { tokensPerDay: tenant === "acme" ? 500 : 9_000 },
      }),
    });
    await user("ann@acme").turn(opening());
    await user("ann@globex").turn(opening());
    const tokens = async (reader, query = "") =>
      (await reader.get(`budgets${query}`)).budgets
        .filter(({ counts }) => counts === "tokens")
        .map(({ of, limit, used, left }) => [of, limit, used, left]);

    expect(await tokens(staff("acme"), "?user=ann")).toEqual([["tenant", 500, 740, 0]]);
    expect(await tokens(owner, "?tenant=globex&user=ann")).toEqual([
      ["tenant", 9_000, 740, 8_260],
      ["all-tenants", 600_000_000, 1_480, 599_998_520],
      ["user", 12_000_000, 1_480, 11_998_520],
    ]);

    const named = async (reader) =>
      (await reader.get("budgets")).budgets.flatMap(({ tenant, counts, left }) =>
        tenant && counts === "tokens" ? [[tenant, left]] : [],
      );
    expect(await named(owner)).toEqual([
      ["acme", 0],
      ["globex", 8_260],
    ]);
    expect(await named(staff("acme"))).toEqual([]);
  });
});

test("a server's own budgets are listed before they are used", async () => {
  stopTheDate();
  const limits = { tokensPerDay: 10_000, storedBytesPerDay: 0 };
  const { owner, user } = startConsole({ forUser: undefined, model: countedModel(), limits });
  expect((await owner.get("budgets")).budgets).toMatchObject([
    { setting: "tokensPerDay", of: "server", limit: 10_000, used: 0, left: 10_000 },
    { setting: "visitorPercent", of: "visitors", limit: 5_000 },
  ]);
  await user("ann").turn(opening());
  expect((await owner.get("budgets")).budgets[0]).toMatchObject({ used: 740, left: 9_260 });
});

test("each model's tokens cost its own price, and a model without one has no cost", async () => {
  const models = {
    ann: countedModel("large"),
    bob: countedModel("small"),
    cy: countedModel("free"),
  };
  const { owner, user } = startConsole({
    forUser: ({ id }) => ({ model: models[id] }),
    prices: { large: { input: 3, cachedInput: 0.3, output: 15 }, small: { input: 1, output: 2 } },
  });
  const request = opening();
  await user("ann").turn(request);
  await user("bob").turn(opening());
  await user("cy").turn(opening());

  const { totals } = await owner.get("overview");
  const costs = Object.fromEntries(totals.models.map(({ model, cost }) => [model, cost]));
  expect(costs).toEqual({ large: 0.00342, small: 0.0012, free: undefined });
  expect(totals.cost).toBe(0.00462);
  expect((await owner.get(`conversations/${request.conversationId}`)).turns[0].cost).toBe(0.00342);
  expect((await owner.get("session")).currency).toBe("USD");
});

test("no text in a CSV becomes a formula, and every conversation is in it", async () => {
  const { owner, user } = startConsole({ limits: { turnsPerMinute: 0 } });
  const titles = ["=1+1", "+1", "-1", "@SUM(A1)", 'a;=1,"=2"'];
  for (const title of titles) await user("=ann").turn(opening(title));
  for (let count = 0; count < 200; count++) await user("bob").turn(opening());

  const bytes = Buffer.from(await (await owner.send("conversations.csv")).arrayBuffer());
  const csv = bytes.toString();
  expect(csv.startsWith('\uFEFF"id","title"')).toBe(true);
  expect(csv.trim().split("\r\n")).toHaveLength(206);
  for (const cell of [`"'=1+1"`, `"'+1"`, `"'-1"`, `"'@SUM(A1)"`, '"a;=1,""=2"""'])
    expect(csv).toContain(`,${cell},"'=ann",`);
});

test("deleting a user ends their running turn", async () => {
  const model = heldModel();
  const { staff, user } = startConsole({ model });
  const request = opening();
  const reply = await user("ann@acme").open("/turn", request);
  await until(() => model.signals.length > 0);
  const { turns } = await staff("acme").get(`conversations/${request.conversationId}`);
  expect(turns[0].messages[1].status).toBe("IN_PROGRESS");

  await staff("acme").remove("users/ann");
  await reply.done;
  await until(() => model.signals[0].aborted);
  expect(await user("ann@acme").list()).toEqual([]);
});

test("a long conversation comes in pages that leave out no turn", async () => {
  const { owner, user } = startConsole({ limits: { turnsPerMinute: 0 } });
  const first = opening("0");
  await user("ann").turn(first);
  for (let number = 1; number < 52; number++) await user("ann").turn(followUp(first, `${number}`));

  const path = `conversations/${first.conversationId}`;
  const page = await owner.get(path);
  const rest = await owner.get(`${path}?cursor=${page.next}`);
  expect([page.turns.length, rest.next]).toEqual([50, undefined]);
  const texts = [...page.turns, ...rest.turns].map(({ messages }) => Number(messages[0].content));
  expect(texts).toEqual(Array.from({ length: 52 }, (_, number) => number));
});

test("a transcript has the client's messages, each approval, the context, and why a turn failed", async () => {
  const pay = (amount) => ({ name: "pay", arguments: { amount } });
  const model = scriptedModel([
    call("look"),
    ...[1, 2, 3].map((amount) => ({ calls: [pay(amount)] })),
    { reasoning: "The instructions say so.", text: "Paid." },
    () => Promise.reject(new ModelError("rejected", "No.")),
  ]);
  const { client, server, close } = createTestAgent({
    model,
    logger: silentLogger,
    forUser: () => ({ tenant: "acme" }),
    console: { authorize: byStaffHeader },
  });
  onTestFinished(close);
  const owner = staffOf(server, "owner");
  const read = (reader = owner) =>
    reader.get(`conversations/${client.getSnapshot().conversationId}`);
  let page = "cart";
  client.setContext("page", { description: "Where the user is", data: () => page });
  client.registerFunction("look", () => (page = "till"), { description: "Looks" });
  client.registerFunction("pay", () => "paid", {
    description: "Pays",
    parameters: { type: "object", properties: { amount: { type: "number" } } },
    requiresApproval: true,
  });

  const answered = client.sendMessage("Pay");
  for (const [index, decide] of [
    (id) => client.approveFunction(id),
    (id) => client.approveFunction(id, { arguments: { amount: 20 } }),
    (id) => client.rejectFunction(id),
  ].entries()) {
    await until(() => client.getSnapshot().approvals[0]?.arguments.amount === index + 1);
    const { invocationId } = client.getSnapshot().approvals[0];
    await until(async () => (await read()).turns[0].calls[invocationId].approval === "waiting");
    decide(invocationId);
  }
  await answered;
  const messages = JSON.parse(JSON.stringify(client.getSnapshot().messages));
  const failure = await client.sendMessage("Again").catch((error) => error);

  const [paid, failed] = (await read(staffOf(server, "acme"))).turns;
  expect(paid.messages).toEqual(messages);
  expect(Object.values(paid.calls).map(({ approval }) => approval)).toEqual([
    undefined,
    "approved",
    "edited",
    "declined",
  ]);
  expect(Object.values(paid.calls)[0].durationMs).toBeGreaterThanOrEqual(0);
  expect(paid.context).toMatchObject({
    entries: [{ label: "page (Where the user is)", value: '"cart"' }],
    updates: [{ afterCall: `${paid.id}_0`, entries: [{ value: '"till"' }] }],
  });
  expect(failed.messages[1].error).toMatchObject({ code: failure.code, message: failure.message });
  expect(JSON.stringify(await read())).toContain("The instructions say so.");
});
