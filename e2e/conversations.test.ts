import { AgentClient, AgoClient } from "pagehand";
import { call, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveAgent } from "./support/agent.js";
import { startAgent } from "./support/test-agent.js";

const echo = ({ messages }) =>
  messages
    .filter(({ role }) => role === "user")
    .map(({ parts }) => parts[0].text)
    .join(" ");
const contents = (messages) => messages.map(({ content }) => content);

test("a message continues the current conversation, unless a new or another one is chosen", async () => {
  const { client } = startAgent(echo);
  const first = await client.sendMessage("a");
  expect((await client.sendMessage("b")).content).toBe("a b");
  client.newConversation();
  expect(client.getSnapshot()).toMatchObject({ conversationId: undefined, messages: [] });
  expect((await client.sendMessage("c")).content).toBe("c");
  expect((await client.sendMessage("d", { conversationId: first.conversationId })).content).toBe(
    "a b d",
  );
  await expect
    .poll(() => contents(client.getSnapshot().messages))
    .toEqual(["a", "a", "b", "a b", "d", "a b d"]);
});

test("conversations are listed by last use, opened with their calls, and deleted", async () => {
  const { client } = startAgent([call("count"), "Seven.", "Hi."]);
  client.registerFunction("count", () => 7, { description: "Counts" });
  const { conversationId } = await client.sendMessage("  How\nmany? ");
  client.newConversation();
  await new Promise((resolve) => setTimeout(resolve, 5));
  await client.sendMessage("Hello");
  expect((await client.getConversations()).map(({ title }) => title)).toEqual([
    "Hello",
    "How many?",
  ]);

  await client.openConversation(conversationId);
  expect(client.getSnapshot().messages).toEqual(await client.getMessages(conversationId));
  expect(client.getSnapshot().messages[1].parts).toMatchObject([
    { type: "call", call: { functionName: "count", status: "success", result: 7 } },
    { type: "text", text: "Seven." },
  ]);

  await client.deleteConversation(conversationId);
  expect(client.getSnapshot().messages).toEqual([]);
  expect(await client.getConversations()).toHaveLength(1);
  await expect(client.openConversation(conversationId)).rejects.toMatchObject({ statusCode: 404 });
  await expect(client.sendMessage("Hi", { conversationId })).rejects.toMatchObject({
    statusCode: 404,
  });
});

test("an empty or overlong message is refused with the cause, and the conversation goes on", async () => {
  const { client } = startAgent(() => "Fine.");
  await expect(client.sendMessage(" \n")).rejects.toMatchObject({ code: "empty_message" });
  await expect(client.sendMessage("x".repeat(32_001))).rejects.toMatchObject({
    statusCode: 413,
    message: expect.stringContaining("32000"),
  });
  expect((await client.sendMessage("😀".repeat(32_000))).content).toBe("Fine.");
});

test("a listener's undo and off remove only that listener, and a throw disturbs nothing", async () => {
  const { client } = startAgent(() => "Hello");
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const [kept, removed] = [vi.fn(), vi.fn()];
  client.on("message:complete", () => JSON.parse("{"));
  client.on("message:complete", kept);
  client.on("message:complete", kept)();
  client.on("message:complete", removed);
  client.off("message:complete", removed);
  await client.sendMessage("Hi");
  expect([kept, removed, logged].map((fn) => fn.mock.calls.length)).toEqual([1, 0, 1]);
});

test("over HTTP and under any path, a turn is one request a step and sends the catalog once", async () => {
  const server = await serveAgent({
    model: scriptedModel(({ step }) => (step ? "Done." : call("count"))),
  });
  const bodies = [];
  const client = new AgoClient({
    baseUrl: `${server.url}/api/v1/agent/`,
    fetch: (url, init) => bodies.push(init.body) && fetch(url, init),
  });
  onTestFinished(() => server.close());
  client.registerFunction("count", () => 1, { description: "A description to look for" });
  await client.sendMessage("One");
  await client.sendMessage("Two");

  expect(client).toBeInstanceOf(AgentClient);
  expect(server.requests).toEqual(Array(4).fill("POST /api/v1/agent/chat/v1/turn"));
  expect(bodies.map((body) => body.includes("to look for"))).toEqual([true, false, false, false]);
  expect(bodies[2]).not.toContain("One");
});
