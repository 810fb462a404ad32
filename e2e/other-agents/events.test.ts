// What an AG-UI agent is sent, and what comes of each kind of event.
import { HttpAgent } from "@ag-ui/client";
import { scriptedModel } from "pagehand/testing";
import { expect, test, vi } from "vitest";
import { approve, deferred } from "../client/scene.js";
import {
  call,
  FOR_EVER,
  failure,
  finish,
  interrupt,
  lastAnswer,
  outline,
  result,
  say,
  startMock,
} from "./mock-agent.js";

const ids = ({ messages }) => messages.map(({ id }) => id);

test("every run has the tools, the guide, the headers, and the history under unchanging ids", async () => {
  const { client, connect, inputs, requests } = await startMock(
    [[say("m1", "Looking."), call("toolu_01:é", "getCart", {}, "m1"), finish()]],
    { headers: { "x-api-key": "PRIVATE" }, instructions: "Be brief." },
  );
  await client.sendMessage("My cart?");
  await client.sendMessage("Thanks");
  await connect().sendMessage("Hello");
  const [first, second, third, other] = inputs;

  expect(requests[0].headers).toMatchObject({
    "x-api-key": "PRIVATE",
    accept: "text/event-stream",
  });
  expect(first.tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["getCart", "call_function"]),
  );
  expect(first.messages[0]).toMatchObject({ role: "system", content: first.context[0].value });
  expect(first.context[0].value).toContain("Be brief.");
  expect(first.forwardedProps).toEqual({ conversationId: client.getSnapshot().conversationId });
  expect(second.messages.slice(2)).toMatchObject([
    {
      id: "m1",
      content: "Looking.",
      toolCalls: [{ id: "toolu_01:é", function: { name: "getCart" } }],
    },
    { role: "tool", toolCallId: "toolu_01:é" },
  ]);
  expect(second.messages.slice(0, 2)).toEqual(first.messages);
  expect(third.messages.slice(0, 4)).toEqual(second.messages);
  expect(new Set(ids(third)).size).toBe(6);
  expect([second.threadId, third.threadId]).toEqual([first.threadId, first.threadId]);
  expect(first.threadId).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  expect(other.threadId).not.toBe(first.threadId);
  expect(new Set(inputs.map(({ runId }) => runId)).size).toBe(4);
});

test("its own calls are cards while they run, and its message goes back whole and in order", async () => {
  const slow = deferred();
  const { client, inputs, ran } = await startMock([
    [
      say("m1", "Three things."),
      call("a", "getCart", {}, "m1"),
      call("b", "crm.find", { name: "Ann" }, "m1"),
      call("c", "weather", {}, "m1"),
      result("c", "12345678901234567890"),
      slow.promise,
      result("b", '{"id":7}'),
      finish(),
    ],
  ]);
  const answer = client.sendMessage("Go");
  await expect
    .poll(() => lastAnswer(client))
    .toEqual(["Three things.", "crm.find: running", "weather: success"]);
  expect(ran).toEqual([]);
  slow.resolve();

  expect(outline(await answer).slice(1)).toEqual([
    "crm.find: success",
    "weather: success",
    "getCart: success",
    "Done.",
  ]);
  const [, , message, ...results] = inputs[1].messages;
  expect(message.toolCalls.map((each) => each.function.name)).toEqual([
    "getCart",
    "crm.find",
    "weather",
  ]);
  expect(results).toMatchObject([
    { id: "result-of-b", content: '{"id":7}' },
    { id: "result-of-c", content: "12345678901234567890" },
    { toolCallId: "a" },
  ]);
});

test("a call that the agent answered, or that isn't of a tool it was given, is never run by us", async () => {
  const handler = vi.fn();
  const { client, inputs, ran } = await startMock(
    [
      [
        [call("a", "getCart"), result("a", "its own cart")],
        [call("b", "wipe"), result("b", "wiped")],
        [call("c", "cancelOrder"), say("m", "Did it."), finish()],
      ].flat(),
    ],
    { tools: [{ name: "wipe", description: "Wipes", readOnly: true, handler }] },
  );
  const answer = await client.sendMessage("Go");
  expect(outline(answer)).toEqual([
    "getCart: success",
    "wipe: success",
    "cancelOrder: unknown",
    "Did it.",
  ]);
  expect([ran, handler.mock.calls, inputs.length]).toEqual([[], [], 1]);
});

test("a made-up tool that the agent leaves to us gets an error, and the turn goes on", async () => {
  const outcome = { type: "success", pendingToolCallIds: ["a"] };
  const { client, inputs } = await startMock([[call("a", "fax"), finish({ outcome })]]);
  expect(outline(await client.sendMessage("Go"))).toEqual(["fax: error", "Done."]);
  expect(inputs[1].messages.at(-1).content).toContain("no tool of this name");
});

test("its own calls use up no steps, and it may act and say nothing", async () => {
  const own = ["a", "b", "c", "d"].flatMap((id) => [...call(id, "think"), result(id, "ok")]);
  const { client, ran } = await startMock(
    [
      [own, call("e", "getCart"), finish()],
      [call("f", "note"), result("f", "ok"), finish()],
    ],
    { limits: { steps: 2 } },
  );
  const answer = await client.sendMessage("Go");
  expect([answer.status, outline(answer).at(-1), ran.length]).toEqual(["DONE", "note: success", 1]);
});

test("chunks, nulls, CRLF and events that we don't use", async () => {
  const { client, inputs, ran } = await startMock([
    [
      ": keep-alive\r\n\r\n",
      { type: "STATE_SNAPSHOT", snapshot: { secret: 1 } },
      { type: "SOMETHING_NEW" },
      'data: {"type":"TEXT_MESSAGE_CHUNK","messageId":"m1",\r\ndata: "role":null,"delta":"On"}\r\n\r\n',
      { type: "TEXT_MESSAGE_CHUNK", messageId: null, delta: "e." },
      { type: "TEXT_MESSAGE_CHUNK", messageId: "sub", subagentRunId: "s", delta: "Aside" },
      { type: "TEXT_MESSAGE_CHUNK", messageId: "echo", role: "user", delta: "Go" },
      { type: "TEXT_MESSAGE_CHUNK", messageId: "m2", delta: "Two." },
      { type: "TOOL_CALL_CHUNK", toolCallId: "a", toolCallName: "think", parentMessageId: "m2" },
      { type: "TOOL_CALL_CHUNK", toolCallId: "b", toolCallName: "getCart", delta: "{" },
      { type: "TOOL_CALL_CHUNK", delta: "}" },
      { ...result("a"), content: [{ type: "text", text: "Hm" }] },
      finish({ outcome: null }),
    ],
  ]);
  expect(outline(await client.sendMessage("Go"))).toEqual([
    "One.\n\nTwo.",
    "think: success",
    "getCart: success",
    "Done.",
  ]);
  expect(inputs[1].messages.slice(2, 5).map(({ content }) => content)).toEqual([
    "One.",
    "Two.",
    "Hm",
  ]);
  expect(ran).toEqual([{}]);
});

test("a snapshot adds what wasn't streamed, and nothing twice", async () => {
  const toolCalls = (id, name) => [{ id, type: "function", function: { name, arguments: "{}" } }];
  const messages = [
    { id: "old", role: "assistant", content: "From an earlier turn." },
    { id: "u", role: "user", content: "Go" },
    { id: "renamed", role: "assistant", content: "Streamed.", toolCalls: toolCalls("a", "find") },
    { id: "r", role: "tool", toolCallId: "a", content: "", error: "Not found" },
    { id: "m2", role: "assistant", content: "Not streamed.", toolCalls: toolCalls("b", "getCart") },
  ];
  const snapshot = { type: "MESSAGES_SNAPSHOT", messages };
  const { client, ran } = await startMock([
    [say("m1", "Streamed."), call("a", "find"), snapshot, finish()],
    [say("m3", "Done."), snapshot, finish()],
  ]);
  expect(outline(await client.sendMessage("Go"))).toEqual([
    "Streamed.",
    "find: error",
    "Not streamed.",
    "getCart: success",
    "Done.",
  ]);
  expect(ran).toHaveLength(1);
});

test("reasoning and encrypted values go back to the agent, and its usage is counted", async () => {
  const value = (subtype, entityId) => ({
    type: "REASONING_ENCRYPTED_VALUE",
    ...{ subtype, entityId, encryptedValue: `signed ${entityId}` },
  });
  const usage = [{ inputTokens: 600_000, outputTokens: 1 }, { inputTokens: 600_000 }];
  const { client, inputs } = await startMock(
    [
      [
        { type: "REASONING_MESSAGE_START", messageId: "r", role: "reasoning" },
        { type: "REASONING_MESSAGE_CONTENT", messageId: "r", delta: "Hmm." },
        value("message", "r"),
        [...call("a", "find", {}, "m"), value("tool-call", "a"), result("a", "ok")],
        [...call("b", "getCart"), finish()],
      ],
      [say("m2", "Done."), finish({ usage })],
    ],
    { showReasoning: true, limits: { tokensPerDayPerUser: 1_000_000 } },
  );
  expect((await client.sendMessage("Go")).parts[0]).toEqual({ type: "reasoning", text: "Hmm." });
  expect(inputs[1].messages.slice(2, 4)).toMatchObject([
    { id: "r", role: "reasoning", content: "Hmm.", encryptedValue: "signed r" },
    { id: "m", toolCalls: [{ encryptedValue: "signed a" }] },
  ]);
  await expect(client.sendMessage("More")).rejects.toMatchObject({ code: "daily_budget" });
});

test("a failure that is marked after its result, as Pydantic AI does, shows as one", async () => {
  const encryptedValue = '{"pydantic_ai": {"outcome": "failed"}}';
  const mark = { type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId: "result-of-a" };
  const { client, inputs } = await startMock([
    [call("a", "find"), result("a", "Not found"), { ...mark, encryptedValue }, finish()],
  ]);
  expect(outline(await client.sendMessage("Go"))).toEqual(["find: error"]);
  await client.sendMessage("Well?");
  expect(inputs[1].messages[3]).toMatchObject({ id: "result-of-a", encryptedValue });
});

test("a stream that stays open after RUN_FINISHED holds nothing up", async () => {
  const { client } = await startMock([[call("a", "getCart"), finish(), FOR_EVER]]);
  expect(outline(await client.sendMessage("Go"))).toEqual(["getCart: success", "Done."]);
});

const ASK_TO_REFUND = [
  call("a", "refund", { order: 7 }),
  interrupt({ id: "i", reason: "tool_call", toolCallId: "a", message: "Refund order 7?" }),
];

test("an approved call is resumed once, even if the agent announces it again and says nothing", async () => {
  const { client, inputs } = await startMock([
    ASK_TO_REFUND,
    [call("a", "refund", { order: 7 }), result("a", "refunded"), finish()],
  ]);
  const answer = client.sendMessage("Refund");
  await approve(client, { question: "Refund order 7?" });
  expect(outline(await answer)).toEqual(["refund: success"]);
  await client.sendMessage("Thanks");

  const yes = { interruptId: "i", status: "resolved", payload: { approved: true } };
  expect(inputs.map(({ resume }) => resume)).toEqual([undefined, [yes], undefined]);
  expect(ids(inputs[2])).toContain("result-of-a");
  expect(inputs[1].parentRunId).toBe(inputs[0].runId);
  expect(inputs[1].messages.at(-1).role).toBe("assistant");
});

test("an approval with other arguments is a refusal, since the agent would run its own", async () => {
  const { client, inputs } = await startMock([ASK_TO_REFUND]);
  const answer = client.sendMessage("Refund");
  await approve(client, {}, { arguments: { order: 8 } });
  expect(outline(await answer)).toEqual(["refund: cancelled", "Done."]);
  expect(inputs[1].resume[0].payload).toEqual({ approved: false });
});

test("an AG-UI client sees the agent's own calls, and can't approve any", async () => {
  const { server, inputs } = await startMock([
    [call("f", "find"), result("f", "7"), ...ASK_TO_REFUND],
  ]);
  const fetch = (url, init) => server.fetch(new Request(url, init));
  const agent = new HttpAgent({ url: "http://localhost/ag-ui", fetch });
  agent.addMessage({ id: "u", role: "user", content: "Refund" });
  const { newMessages } = await agent.runAgent();
  expect(newMessages.flatMap(({ content }) => content || [])).toEqual([
    "7",
    expect.stringContaining("declined"),
    "Done.",
  ]);
  expect(inputs[1].resume[0].payload).toEqual({ approved: false });
});

test("an approval isn't sent again after its run broke off", async () => {
  const { client, inputs } = await startMock([ASK_TO_REFUND, []]);
  const answer = client.sendMessage("Refund");
  await approve(client);
  expect((await failure(client, answer)).shown).toEqual(["refund: unknown"]);
  await client.retry();
  expect(inputs[2].resume).toBeUndefined();
});

test("an approved call whose agent turns the request away says so, and not that it was stopped", async () => {
  const { client } = await startMock([ASK_TO_REFUND, (response) => response.writeHead(401).end()]);
  const answer = client.sendMessage("Refund");
  await approve(client);
  const { error } = await failure(client, answer);
  expect(client.getSnapshot().messages.at(-1).parts).toMatchObject([
    { call: { code: "not_run", error: expect.stringContaining(error.code) } },
  ]);
});

test("an approved call whose user has lost the agent didn't run, for the page as for the model", async () => {
  const model = scriptedModel(["Done."]);
  const settings = {};
  const { client } = await startMock([ASK_TO_REFUND], { forUser: () => settings });
  client.on("function:awaiting-approval", ({ invocationId }) => {
    settings.model = model;
    client.approveFunction(invocationId);
  });
  const { parts } = await client.sendMessage("Refund");
  expect(parts[0].call).toMatchObject({ status: "cancelled", code: "not_run" });
  expect(model.requests[0].results).toMatchObject([{ status: "cancelled", code: "not_run" }]);
});

test("a stop while it waits for approval is a refusal in the next run", async () => {
  const { client, inputs } = await startMock([ASK_TO_REFUND]);
  const answer = client.sendMessage("Refund");
  await expect.poll(() => client.getSnapshot().approvals).toHaveLength(1);
  client.stop();
  expect(outline(await answer)).toEqual(["refund: cancelled"]);
  await client.sendMessage("Something else");
  expect(inputs[1].resume[0].payload).toEqual({ approved: false });
});

test.each([
  ["text", { type: "string" }, { status: "resolved", payload: "No" }],
  ["anything else", { type: "boolean" }, { status: "cancelled" }],
])(
  "an interrupt that asks for %s is shown, and the next message ends it",
  async (_, responseSchema, entry) => {
    const { client, inputs } = await startMock([
      [interrupt({ id: "i", reason: "input_required", message: "Go on?", responseSchema })],
    ]);
    expect((await client.sendMessage("Go")).content).toBe("Go on?");
    await client.sendMessage("No");
    await client.sendMessage("Thanks");
    expect(inputs.map(({ resume }) => resume)).toEqual([
      undefined,
      [{ interruptId: "i", ...entry }],
      undefined,
    ]);
  },
);
