import { expect, onTestFinished, test, vi } from "vitest";
import { approve, asked, calls, deferred, startScene } from "./scene.js";

test("conversations run side by side, and each shows its own approvals", async () => {
  const hanging = deferred();
  const replies = { Pay: calls("pay"), Think: hanging.promise, Hello: "Hi." };
  const { client, define, ran } = startScene([({ userText }) => replies[userText]]);
  define("pay", { requiresApproval: true });
  const paying = client.sendMessage("Pay");
  const { conversationId } = await asked(client);
  client.newConversation();
  const thinking = client.sendMessage("Think");
  client.newConversation();
  expect(client.getSnapshot()).toMatchObject({
    status: "idle",
    approvals: [],
    background: [{ conversationId, status: "awaiting-approval" }, { status: "working" }],
  });

  expect(await client.sendMessage("Hello")).toMatchObject({ content: "Hi." });
  await client.stop();
  await client.openConversation(conversationId);
  await approve(client);
  hanging.resolve("Thought.");
  expect(await Promise.all([paying, thinking])).toMatchObject([
    { content: "Done." },
    { content: "Thought." },
  ]);
  expect([ran, client.getSnapshot().background]).toEqual([["pay"], []]);
});

test("a model that writes nothing is called slow within 20 s, until it does", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const [reached, answer] = [deferred(), deferred()];
  const { client } = startScene([(request) => reached.resolve(request) ?? answer.promise]);
  client.on("warning", () => {});
  const ended = client.sendMessage("Think");
  const { onText } = await reached.promise;
  await vi.waitUntil(() => !client.getSnapshot().messages[0].unsent, 10_000);
  await vi.advanceTimersByTimeAsync(19_000);
  expect(client.getSnapshot().notice).toBe("slow");
  onText("Well");
  await vi.waitUntil(() => client.getSnapshot().messages[1].content, 10_000);
  expect(client.getSnapshot().notice).toBeUndefined();
  answer.resolve({ text: ", yes", finish: "length" });
  expect(await ended).toMatchObject({ truncated: true });
});

test("the client is offline only while it keeps trying", async () => {
  const { client, network } = startScene([]);
  network.intercept = () => Promise.reject(new TypeError("Failed to fetch"));
  client.on("warning", () => {});
  await expect(client.getConversations()).rejects.toMatchObject({ code: "unreachable" });
  expect(client.getSnapshot().offline).toBe(false);
  const ended = client.sendMessage("Hello");
  await expect.poll(() => client.getSnapshot().offline).toBe(true);
  network.intercept = () => undefined;
  await ended;
  expect(client.getSnapshot().offline).toBe(false);
});
