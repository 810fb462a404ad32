// From a figure to the turn behind it, and from that turn to a case.
import { setTimeout } from "node:timers/promises";
import { defineRegistry } from "pagehand";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { ModelError } from "../../src/server/models/model.js";
import { silentLogger } from "../support/agent.js";
import { byStaffHeader, staffOf } from "./console-api.js";

const SCRIPT = `for (const { id } of await rtcAgent.bill.list({})) await rtcAgent.bill.pay({ id });
  await rtcAgent.bill.merge({});`;

const STEPS = {
  "Send bill 3": [call("bill.send", { id: 3 })],
  "Pay bill 1": [call("bill.pay", { id: 1 })],
  "Pay bill seven": [call("bill.pay", { id: "seven" }), call("bill.pay")],
  "Pay bill two": [call("bill.pay", { id: "two" }), call("bill.pay", { id: 2 })],
  "Pay all": [call("script", { code: SCRIPT })],
  "Void bill 8": [call("bill.void", { id: 8 })],
  "Void bill 9": [call("bill.void", { id: 9 })],
  "Tell a story": [`${"Once upon a time. ".repeat(30)}\nA penguin paid.\nThe end.`],
};

function start() {
  const model = scriptedModel(({ userText, step }) => {
    if (userText === "Break") throw new ModelError("rejected", "No.");
    return STEPS[userText]?.[step] ?? "Done.";
  });
  const registry = defineRegistry({ name: "Bills" });
  const parameters = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
  const fail = () => Promise.reject(new Error("Mail is down"));
  registry.createGroup({
    name: "bill",
    description: "Bills",
    functions: [
      { name: "list", description: "Lists", readOnly: true, handler: () => [{ id: 1 }] },
      { name: "pay", description: "Pays", parameters, handler: () => "paid" },
      { name: "send", description: "Sends", parameters, handler: fail },
      { name: "void", description: "Voids", parameters, requiresApproval: true, handler() {} },
    ],
  });
  const { client, server, close } = createTestAgent({
    model,
    console: { authorize: byStaffHeader },
    forUser: () => ({ tenant: "acme" }),
    logger: silentLogger,
    client: { registry },
  });
  onTestFinished(close);
  client.on("function:awaiting-approval", ({ invocationId, arguments: args }) => {
    if (JSON.stringify(args) === '{"id":8}') client.rejectFunction(invocationId);
    else client.approveFunction(invocationId, { arguments: { id: 90 } });
  });
  return { client, server, owner: staffOf(server, "owner") };
}

test("a failure's code finds the conversations in which a turn or a function's call had it", async () => {
  const { client, owner } = start();
  for (const texts of [["Send bill 3", "Pay bill 1"], ["Pay bill seven"]]) {
    for (const text of texts) await client.sendMessage(text);
    client.newConversation();
  }
  await expect(client.sendMessage("Break")).rejects.toMatchObject({ code: "model_rejected" });
  const titles = async (query) =>
    (await owner.get(`conversations?${query}`)).conversations.map(({ title }) => title);

  expect(await titles("failure=model_rejected")).toEqual(["Break"]);
  expect(await titles("failure=handler_error")).toEqual(["Send bill 3"]);
  expect(await titles("failure=invalid_arguments&function=bill.pay")).toEqual(["Pay bill seven"]);
  expect(await titles("failure=handler_error&function=bill.pay")).toEqual([]);
});

test("a match names the turn that fits the filters, with the passage that has the words", async () => {
  const { client, server, owner } = start();
  await client.sendMessage("Pay bill 1");
  const sent = await client.sendMessage("Send bill 3");
  const story = await client.sendMessage("Tell a story");
  await client.sendMessage("Thanks");
  await client.sendFeedback(sent.id, { rating: "down", comment: "It never arrives" });
  const path = (query) => `matches?conversations=${sent.conversationId},missing&${query}`;
  const found = async (query, reader = owner) =>
    (await reader.get(path(query))).matches.map(({ turnId, text }) => [turnId, text]);

  expect(await found("q=penguins")).toEqual([[story.id, "A penguin paid."]]);
  expect(await found("q=arrive")).toEqual([[sent.id, "It never arrives"]]);
  expect(await found("q=bill&feedback=down")).toEqual([[sent.id, "Send bill 3"]]);
  expect(await found("failure=handler_error")).toEqual([[sent.id, "Send bill 3"]]);
  expect(await found("q=walrus")).toEqual([]);
  expect(await found("q=penguin", staffOf(server, "acme"))).toHaveLength(1);
  expect(await found("q=penguin", staffOf(server, "globex"))).toEqual([]);
  expect((await owner.get("matches?q=bill")).error.message).toContain("conversations must be");
});

test("a turn's times leave out the waits for approvals and for a retry", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-03-04T09:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  const pass = (seconds) => void vi.setSystemTime(Date.now() + seconds * 1_000);
  const slow = (reply) => () => {
    pass(1);
    return reply;
  };
  const model = scriptedModel([
    slow(call("onPage")),
    slow({ ...call("onServer"), text: "One more." }),
    () => Promise.reject(new ModelError("rejected", "No.")),
    slow("Done."),
  ]);
  const held = { description: "Takes two seconds", requiresApproval: true };
  const { client, server, close } = createTestAgent({
    model,
    tools: [{ name: "onServer", ...held, handler: () => pass(2) }],
    console: { authorize: byStaffHeader },
    logger: silentLogger,
  });
  onTestFinished(close);
  client.registerFunction("onPage", () => pass(2), held);
  const owner = staffOf(server, "owner");
  const readTurn = async () =>
    (await owner.get(`conversations/${client.getSnapshot().conversationId}`)).turns[0];
  // `expect.poll` would move the fake clock.
  client.on("function:awaiting-approval", async ({ invocationId }) => {
    while ((await readTurn()).calls[invocationId].approval !== "waiting") await setTimeout(10);
    pass(60);
    client.approveFunction(invocationId);
  });

  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_rejected" });
  pass(600);
  await client.retry();

  expect(await readTurn()).toMatchObject({ timeToFirstText: 4_000, timeToAnswer: 7_000 });
  const { timeToAnswer } = (await owner.get("overview")).totals;
  expect(timeToAnswer.median / 7_000).toBeCloseTo(1, 1);
});

test.each([
  ["Pay bill seven", [["bill.pay", {}]], ['gave "bill.pay" only invalid arguments']],
  ["Pay bill two", [["bill.pay", { id: 2 }]], []],
  ["Void bill 8", [["bill.void", { id: 8 }]], ['declined "bill.void"']],
  ["Void bill 9", [["bill.void", { id: 90 }]], ['changed the arguments of "bill.void"']],
  ["Pay all", [["bill.pay", { id: 1 }]], ['tried "bill.merge"', 'What "bill.list" answered']],
])("the case of %j says what can't be taken as it is", async (text, calls, remarks) => {
  const { client, owner } = start();
  const { id, conversationId } = await client.sendMessage(text);
  const { yaml, notes } = await owner.get(`conversations/${conversationId}/turns/${id}/case`);

  expect(parse(yaml).cases[0].calls.map((made) => [made.name, made.arguments])).toEqual(calls);
  expect(notes.filter((note) => note.includes('"bill.'))).toEqual(
    remarks.map((remark) => expect.stringContaining(remark)),
  );
});
