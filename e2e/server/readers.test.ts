import { once } from "node:events";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { call, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { byHeader, signedInAs, startAgent, temporaryFolder } from "./agents.js";
import { answerOf, connect, follow, followUp, opening, PING } from "./api.js";
import { describeStores } from "./stores.js";

const SIZE = 500_000;
const LONG = "é😀".padEnd(SIZE, "x");

/** Answers at length. For "wait" it also calls the page, so that the turn stays open. */
const longModel = () =>
  scriptedModel(({ userText }) => (userText === "wait" ? { text: LONG, ...call("ping") } : LONG));

/** Room for two of these turns, and not for three. */
const LIMITS = { responseBytesPerUser: 2.5 * SIZE, busyMsPerMinute: 0, tokensPerDayPerUser: 0 };

/** Takes one chunk of a response and no more. `isCut` turns true when the server gives it up. */
async function stall(response) {
  const reader = response.body.getReader();
  const stalled = { isCut: false };
  reader.closed.catch(() => {
    stalled.isCut = true;
  });
  await reader.read().catch(() => {});
  return stalled;
}

const countOpen = (readers) => readers.filter(({ isCut }) => !isCut).length;
const times = (count, make) => Promise.all(Array.from({ length: count }, make));

describeStores((create) => {
  async function annWith(texts, limits = {}) {
    const agent = startAgent({
      database: (await create()).database,
      model: longModel(),
      authenticate: byHeader,
      contextWindow: 10_000_000,
      limits: { ...LIMITS, ...limits },
    });
    const ann = connect(agent, signedInAs("ann"));
    const start = opening(texts[0]);
    await ann.turn(start);
    for (const text of texts.slice(1)) await ann.turn(followUp(start, text));

    function request(path, body = undefined) {
      const headers = { "content-type": "application/json", "x-user": "ann" };
      const init = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
      return agent.fetch(new Request(`http://localhost${path}`, init));
    }
    const messages = [{ id: "1", role: "user", content: "wait" }];
    const routes = {
      "a conversation": () => request(`/chat/v1/conversations/${start.conversationId}`),
      "a conversation of AGO": () => request(`/api/sdk/v1/conversations/${start.conversationId}`),
      "a watched turn": () => request("/chat/v1/watch", start.ids),
      "a repeated turn": () => request("/chat/v1/turn", start.ids),
      "a stopped turn": () => request("/chat/v1/stop", start.ids),
      "a run of AG-UI": () =>
        request("/ag-ui", { threadId: "1", runId: "1", messages, tools: [PING] }),
    };
    return { agent, ann, start, routes };
  }

  test.each([
    "a conversation",
    "a conversation of AGO",
    "a watched turn",
    "a repeated turn",
    "a stopped turn",
    "a run of AG-UI",
  ])("a reader who stalls on %s is cut off", async (route) => {
    const { routes } = await annWith(["wait"], { readerMs: 300 });
    const stalled = await stall(await routes[route]());
    await expect.poll(() => stalled.isCut).toBe(true);
  });

  test("a user's streams hold no more than their share, and nobody else's is cut", async () => {
    const { agent, ann, start, routes } = await annWith(["wait"], { readerMs: 600_000 });
    const [bob, bobsStart] = [connect(agent, signedInAs("bob")), opening("wait")];
    await bob.turn(bobsStart);
    const bobsStream = await bob.open("/watch", bobsStart.ids);

    const readers = await times(20, () => routes["a watched turn"]().then(stall));
    await expect.poll(() => countOpen(readers)).toBe(2);
    expect(answerOf((await ann.read(start)).turns[0])).toBe(LONG);
    await bob.stop(bobsStart.ids);
    expect((await bobsStream.done).turn.status).toBe("CANCELED");
  });

  test("stalled readers of a conversation make way for one who reads", async () => {
    const { ann, start, routes } = await annWith(["One"], { readerMs: 600_000 });
    const readers = await times(2, () => routes["a conversation"]().then(stall));
    expect((await ann.read(start)).turns.map(answerOf)).toEqual([LONG]);
    expect(countOpen(readers)).toBe(1);
  });

  test("readers who together pass the share all get the whole conversation", async () => {
    const { routes } = await annWith(["One", "Two", "Three"]);
    const read = (route) => times(4, async () => await follow(await routes[route]()).done);
    const [native, ago] = await Promise.all(["a conversation", "a conversation of AGO"].map(read));
    for (const { turns } of native) expect(turns.map(answerOf)).toEqual([LONG, LONG, LONG]);
    for (const { title, messages } of ago) {
      const contents = messages.map(({ content }) => content);
      expect([title, ...contents]).toEqual(["One", "One", LONG, "Two", LONG, "Three", LONG]);
    }
  });

  test("a conversation that is deleted while it is sent doesn't pass for whole", async () => {
    const { ann, start, routes } = await annWith(["One", "Two"]);
    const response = await routes["a conversation"]();
    await ann.remove(start);
    await expect(response.text()).rejects.toThrow("cut off");
  });
});

test("a stream that has nothing to say outlives the limit on readers", async () => {
  const user = connect(startAgent({ limits: { readerMs: 300 } }));
  const start = opening("ping");
  await user.turn(start);
  const { body } = await user.send("POST", "/watch", start.ids);
  let heartbeats = 0;
  let last = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    if (text === ":\n\n" && ++heartbeats === 3) void user.stop(start.ids);
    last = text.trim() === ":" ? last : text;
  }
  expect(last).toContain("CANCELED");
});

test("under Node, a stalled reader loses its connection", async () => {
  const limits = { ...LIMITS, readerMs: 300 };
  const agent = startAgent({
    model: scriptedModel([LONG.repeat(3)]),
    authenticate: () => "ann",
    limits,
  });
  const start = opening();
  await connect(agent).turn(start);

  // A Unix socket buffers far less than TCP on loopback, which would take the whole response.
  const socketPath = join(temporaryFolder(), "socket");
  const server = createServer(agent.listener).listen(socketPath);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const path = `/chat/v1/conversations/${start.conversationId}`;
  const answered = once(server, "request");
  const [incoming] = await once(get({ socketPath, path }), "response");
  const [, outgoing] = await answered;
  await expect.poll(() => outgoing.destroyed).toBe(true);
  await expect(incoming.toArray()).rejects.toThrow("aborted");
});
