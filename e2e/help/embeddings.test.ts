import { join } from "node:path";
import { createOpenAI } from "@ai-sdk/openai";
import { defineRegistry } from "pagehand";
import { createAgentServer } from "pagehand/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeStores } from "../server/stores.js";
import { stopTheDate } from "../support/stop-the-date.js";
import { serveEmbeddings } from "./embeddings-server.js";
import { folderOf, startLibrarian } from "./help-scene.js";

const PAGES = { "refunds.md": "We refund any order.", "parcels.md": "A parcel takes a week." };

/** 40 functions, which is too many to be tools. Only the first is about anything. */
function register(client, edition = "") {
  const registry = defineRegistry({ name: "Shop" });
  const group = registry.createGroup({ name: "shop" });
  group.register({ name: "reset", description: "Resets a password", handler: () => null });
  for (let n = 1; n < 40; n++)
    group.register({ name: `f${n}`, description: `Filler ${edition}`, handler: () => null });
  client.addRegistry(registry);
  return client;
}

function start(mock, { limits, ...options } = {}) {
  const agent = startLibrarian({
    knowledge: folderOf(PAGES),
    embeddings: { name: "small", url: mock.url },
    limits: { embeddingMs: 60_000, ...limits },
    ...options,
  });
  register(agent.client);
  /** All that came with the message. */
  async function send(text, client = agent.client) {
    client.newConversation();
    await client.sendMessage(text);
    const { context, matches = "" } = agent.model.requests.at(-1).messages[0];
    return context + matches;
  }
  return { ...agent, send };
}

test("functions and help pages are found by meaning, for a message and for search_docs", async () => {
  vi.stubEnv("OPENAI_API_KEY", "not-for-this-server");
  onTestFinished(() => vi.unstubAllEnvs());
  const mock = await serveEmbeddings();
  const { send, search } = start(mock);
  expect(await send("I'm locked out")).toContain("shop.reset(");
  const aboutMoney = await send("Can I have my money back?");
  expect(aboutMoney).toContain("We refund any order.");
  expect(aboutMoney).not.toMatch(/shop\.|parcel/);
  expect(await search("delivery")).toMatchObject([{ passage: "A parcel takes a week." }]);
  expect(await search("f7")).toContainEqual(
    expect.objectContaining({ path: "/functions/shop/f7.md" }),
  );
  expect(mock.requests[0]).toEqual({ path: "/v1/embeddings", model: "small", key: "Bearer none" });

  const asked = mock.requests.length;
  await send("yes, do it");
  expect(mock.requests).toHaveLength(asked);
});

test("an AI SDK embedding model works too", async () => {
  const mock = await serveEmbeddings();
  const embeddings = createOpenAI({ baseURL: mock.url, apiKey: "k" }).embedding("small");
  expect(await start(mock, { embeddings }).send("I'm locked out")).toContain("shop.reset(");
});

describeStores((create) => {
  test("a text is embedded once for each model, whatever the catalog or the server", async () => {
    const mock = await serveEmbeddings();
    const { database, query } = await create();
    const first = start(mock, { database });
    const larger = register(first.connect());
    larger.registerFunction("extra", () => null, { description: "One more" });
    await Promise.all([first.send("one thing"), first.send("another", larger)]);
    expect(mock.texts).toHaveLength(2 + 41 + 2);
    // The two messages aren't stored.
    expect(await query("select hash from pagehand_vectors")).toHaveLength(43);

    const second = start(mock, { database });
    expect(await second.send("I'm locked out")).toContain("shop.reset(");
    expect(mock.texts.slice(45)).toEqual(["I'm locked out"]);

    const third = start(mock, { database, embeddings: { name: "large", url: mock.url } });
    await third.send("a thing");
    expect(mock.texts).toHaveLength(46 + 42 + 1);

    // Their own pruning could otherwise come while the next server reads.
    await Promise.all([first, second, third].map((agent) => agent.close()));
    await query("update pagehand_vectors set read_at = 0");
    await start(mock, { database }).send("a thing");
    await start(mock, { database }).server.sweep();
    expect(await query("select hash from pagehand_vectors")).toHaveLength(42);
  });
});

test("words alone answer while the model is down, and what they found stays as it was", async () => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const mock = await serveEmbeddings();
  mock.intercept = async () => 503;
  const { send, client, connect, model, logged } = start(mock);
  for (const text of ["my password", "the password", "a password"])
    expect(await send(text)).toContain("shop.reset(");
  expect(logged[0]).toMatchObject({ reason: "Its server answered 503." });

  const asked = mock.requests.length;
  expect(await send("I'm locked out")).not.toContain("shop.reset(");
  const shown = model.requests.at(-1).messages[0];
  expect(mock.requests).toHaveLength(asked);

  mock.intercept = async () => undefined;
  vi.setSystemTime(Date.now() + 31_000);
  const other = register(connect());
  await expect.poll(() => send("I'm locked out", other)).toContain("shop.reset(");
  await client.sendMessage("Still locked out");
  expect(model.requests.at(-1).messages[0]).toEqual(shown);
});

test("vectors of zeros aren't stored, so a mended model is asked again", async () => {
  const mock = await serveEmbeddings();
  const { vectorOf } = mock;
  const database = join(folderOf({}), "agent.db");
  mock.vectorOf = () => [0, 0, 0, 0];
  const broken = start(mock, { database });
  expect(await broken.send("my password")).toContain("shop.reset(");
  expect(broken.logged[0].reason).toBe("It gave only zeros.");

  mock.vectorOf = vectorOf;
  expect(await start(mock, { database }).send("I'm locked out")).toContain("shop.reset(");
});

test("the log says when another model has taken the name", async () => {
  const mock = await serveEmbeddings();
  const { send, logged } = start(mock);
  await send("a thing");
  mock.vectorOf = () => [1, 2];
  expect(await send("my password")).toContain("shop.reset(");
  expect(logged).toMatchObject([{ stored: 4, now: 2 }]);
});

test("nothing is sent to OpenAI while its key is blank", async () => {
  const mock = await serveEmbeddings();
  vi.stubEnv("OPENAI_BASE_URL", mock.url);
  vi.stubEnv("OPENAI_API_KEY", "");
  onTestFinished(() => vi.unstubAllEnvs());
  const { send, logged } = start(mock, { embeddings: "openai:small" });
  await send("my password");
  expect(logged[0].reason).toContain("Set OPENAI_API_KEY");
  expect(mock.requests).toEqual([]);
});

test("a turn doesn't wait for a model that never answers", async () => {
  const mock = await serveEmbeddings();
  mock.intercept = () => new Promise(() => {});
  const { send, logged } = start(mock, { limits: { embeddingMs: 20 } });
  expect(await send("my password")).toContain("shop.reset(");
  expect(logged[0].reason).toContain("limits.embeddingMs");
});

test.each(["embeddedTextsPerDayPerUser", "embeddedTextsPerDay"])(
  "%s bounds what changing catalogs cost, and help pages don't count",
  async (limit) => {
    stopTheDate();
    const mock = await serveEmbeddings();
    const { send, connect, logged } = start(mock, { limits: { [limit]: 80 } });
    for (const edition of ["a", "b", "c", "d"]) {
      const client = register(connect({ visitorSecret: "s".repeat(32) }), edition);
      expect(await send("my password", client)).toContain("shop.reset(");
    }
    expect(mock.texts.filter((text) => text.includes("Filler"))).toHaveLength(2 * 39);
    expect(logged[0].reason).toContain(`limits.${limit} is reached`);
    expect(await send("money back")).toContain("We refund any order.");
  },
);

test.each([
  ["small", '"small" is not an embedding model'],
  [{ name: "small", baseUrl: "http://localhost" }, 'There is no option "embeddings.baseUrl"'],
  [{ url: "http://localhost" }, "embeddings needs a name"],
  ["local:../x", "as on its hub"],
  [createOpenAI({ apiKey: "k" }).chat("gpt"), "it has no doEmbed method"],
])("a malformed embeddings option is refused (%#)", (embeddings, message) => {
  expect(() => createAgentServer({ embeddings, database: ":memory:" })).toThrow(message);
});
