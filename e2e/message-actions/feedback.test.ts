import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { AgentClient } from "pagehand";
import { expect, onTestFinished, test } from "vitest";
import { deferred } from "../client/scene.js";
import { connectAgo } from "../interop/ago-client.js";
import { authenticate, startServer } from "../interop/start-server.js";
import { connect, followUp, opening } from "../server/api.js";
import { countRows, describeStores } from "../server/stores.js";
import { idOf, startChat } from "./start-chat.js";

const codeOf = (promise) => promise.catch((error) => error.code);
const feedbackOf = (client) => client.getSnapshot().messages[1].feedback;
const listed = (server) => Readable.from(server.listFeedback()).toArray();

describeStores((create) => {
  const start = async () => {
    const { database, query } = await create();
    return { ...startChat({ database }), query };
  };

  test("a rating is kept with its answer, and can be changed and taken back", async () => {
    const { client, model, otherDevice, server } = await start();
    const { id, conversationId } = await client.sendMessage("One");
    const comment = 'It\'s "wrong" \u0000 <b>错</b>\n😀';
    await client.sendFeedback(id, { rating: "down", comment: ` ${comment} ` });
    const given = { rating: "down", comment };
    expect([feedbackOf(client), feedbackOf(await otherDevice())]).toEqual([given, given]);
    const createdAt = expect.stringMatching(/^\d{4}-.*Z$/);
    expect(await listed(server)).toEqual([
      { conversationId, messageId: id, createdAt, question: "One", answer: "Answer 1.", ...given },
    ]);
    await client.sendMessage("Two");
    expect(JSON.stringify(model.requests.at(-1))).not.toContain("wrong");

    await client.sendFeedback(id, { rating: "up", comment: " " });
    expect(feedbackOf(client)).toEqual({ rating: "up" });
    await client.sendFeedback(id, null);
    expect([feedbackOf(await otherDevice()), await listed(server)]).toEqual([undefined, []]);
  });

  test("the owner keeps feedback on answers that were regenerated or edited away, until their conversation is deleted", async () => {
    const { client, edit, query, server } = await start();
    const { id, conversationId } = await client.sendMessage("One");
    await client.sendFeedback(id, { rating: "down", comment: "Vague" });
    expect((await client.regenerate()).feedback).toBeUndefined();
    await client.sendFeedback(id, { rating: "up" });
    await edit("One", "Two");

    expect(await listed(server)).toMatchObject([
      { question: "One", answer: "Answer 2.", rating: "up" },
      { question: "One", answer: "Answer 1.", rating: "down", comment: "Vague" },
    ]);
    expect(
      await query("select thumbs_up, thumbs_down from pagehand_turns where replaced_by <> ''"),
    ).toMatchObject([{ thumbs_up: 1, thumbs_down: 1 }]);
    await client.deleteConversation(conversationId);
    expect([await listed(server), (await countRows(query)).turns]).toEqual([[], 0]);
  });

  test("a long list of feedback has each entry once, the latest first", async () => {
    const { server } = await start();
    const user = connect(server);
    const turns = Array.from({ length: 60 }, () => opening());
    // At once, so that some have the same time.
    await Promise.all(turns.map((turn) => user.stop(turn)));
    for (const { turnId } of turns)
      await user.ask("POST", `/turns/${turnId}/feedback`, { feedback: { rating: "up" } });
    const entries = await listed(server);
    expect(entries.map(({ messageId }) => messageId).sort()).toEqual(
      turns.map(({ turnId }) => turnId).sort(),
    );
    const times = entries.map(({ createdAt }) => createdAt);
    expect(times).toEqual(times.toSorted().reverse());
  });

  test("a title is one line, moves nothing in the list, and outlasts an edit of the first message", async () => {
    const { client, edit } = await start();
    const { conversationId: id } = await client.sendMessage("One");
    const [before] = await client.getConversations();
    const renamed = await client.renameConversation(id, ' My\n"trip"\u0000 😀 ');
    expect(renamed).toEqual({ ...before, title: 'My "trip" 😀' });
    await edit("One", "Two");
    expect(await client.getConversations()).toMatchObject([{ id, title: renamed.title }]);
  });

  test("nobody else can rate, rename, regenerate or edit", async () => {
    const { server } = await start();
    const [owner, stranger] = [connect(server), connect(server)];
    const [first, own] = [opening(), opening()];
    const { turn } = await owner.turn(first);
    await stranger.turn(own);
    const before = [(await owner.read(first)).turns, await owner.list()];

    const edit = { text: "Mine", replaces: first.turnId };
    const regenerate = { regenerate: turn.revision };
    const replies = [
      await stranger.ask("POST", `/turns/${first.turnId}/feedback`, { feedback: { rating: "up" } }),
      await stranger.ask("POST", `/conversations/${first.conversationId}/title`, { title: "Mine" }),
      await stranger.turn({ ...first.ids, ...regenerate }),
      await stranger.turn({ ...own.ids, turnId: first.turnId, ...regenerate }),
      await stranger.stop({ ...first.ids, ...regenerate }),
      await stranger.turn({ ...followUp(first), message: edit }),
      await stranger.turn({ ...followUp(own), message: edit }),
    ];
    expect(replies.map(({ status }) => status)).toEqual(Array(7).fill(404));
    expect([(await owner.read(first)).turns, await owner.list()]).toEqual(before);
  });
});

test("bad feedback and bad titles are refused by their cause, and change nothing", async () => {
  const { client } = startChat();
  const { id, conversationId } = await client.sendMessage("One");
  const longest = { rating: "up", comment: "😀".repeat(5_000) };
  await client.sendFeedback(id, longest);
  await client.renameConversation(conversationId, "😀".repeat(200));

  const tooLong = { rating: "down", comment: "x".repeat(5_001) };
  expect(await codeOf(client.sendFeedback(id, tooLong))).toBe("comment_too_long");
  expect(await codeOf(client.sendFeedback(idOf(client, "One"), longest))).toBe("not_an_answer");
  await expect(client.sendFeedback(id, { rating: "positive" })).rejects.toThrow(/rating/);
  await expect(client.sendFeedback(id)).rejects.toThrow(/feedback/);
  await expect(client.sendFeedback(randomUUID(), longest)).rejects.toMatchObject({
    statusCode: 404,
  });
  const rename = (title) => client.renameConversation(conversationId, title);
  expect(await codeOf(rename(" \n"))).toBe("empty_title");
  expect(await codeOf(rename("x".repeat(201)))).toBe("title_too_long");
  await expect(rename(7)).rejects.toThrow(/title/);

  expect((await client.getMessages(conversationId))[1].feedback).toEqual(longest);
  expect(await client.getConversations()).toMatchObject([{ title: "😀".repeat(200) }]);
});

test("the last of two quick ratings wins, even if the first is slow", async () => {
  const { client, network, otherDevice } = startChat();
  const { id } = await client.sendMessage("One");
  const slow = deferred();
  network.intercept = ({ body }) => (body?.feedback?.rating === "up" ? slow.promise : undefined);
  const both = ["up", "down"].map((rating) => client.sendFeedback(id, { rating }));
  await client.getConversations();
  slow.resolve();
  await Promise.all(both);
  expect(feedbackOf(await otherDevice())).toEqual({ rating: "down" });
});

test("a rating from another device doesn't get in the way of regenerating", async () => {
  const { client, otherDevice } = startChat();
  const { id } = await client.sendMessage("One");
  await (await otherDevice()).sendFeedback(id, { rating: "down" });
  expect(await client.regenerate()).toMatchObject({ content: "Answer 2." });
});

test("AGO's feedback lands in the same place, and each client reads the other's", async () => {
  const server = await startServer(["Hello."], { authenticate });
  const { client: ago } = connectAgo(server, { userJwt: "ada" });
  const client = new AgentClient({ baseUrl: server.url, getToken: () => "ada" });
  onTestFinished(() => client.destroy());
  const { id, conversationId } = await ago.sendMessage("Hi");

  await ago.submitFeedback(id, "negative", { reasons: ["incomplete"], comment: "Too short" });
  const given = { rating: "down", comment: "Too short" };
  expect((await client.getMessages(conversationId))[1].feedback).toEqual(given);
  expect(await listed(server.agent)).toMatchObject([
    { messageId: id, question: "Hi", answer: "Hello.", reasons: ["incomplete"], ...given },
  ]);

  await client.sendFeedback(id, { rating: "up" });
  await client.renameConversation(conversationId, "Greetings");
  const response = await fetch(`${server.url}/api/sdk/v1/conversations/${conversationId}`, {
    headers: { authorization: "Bearer ada" },
  });
  const { title, messages } = await response.json();
  expect([title, messages[1].feedback]).toEqual(["Greetings", { rating: "positive" }]);
});
