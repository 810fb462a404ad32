// A real framework's agent, behind its own AG-UI server helpers. Only its model is scripted.
import { getRequestListener } from "@hono/node-server";
import {
  chat,
  chatParamsFromRequest,
  mergeAgentTools,
  toolDefinition,
  toServerSentEventsResponse,
} from "@tanstack/ai";
import { fakeText } from "@tanstack/ai/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { approve, asked } from "../client/scene.js";
import { listen } from "../support/listen.js";
import { failure, outline, startOn } from "./mock-agent.js";

const calls = (...list) => ({
  toolCalls: list.map(([id, name, input = {}]) => ({ id, name, input })),
});

async function startTanStack(answers, options = {}) {
  const prompts = [];
  const adapter = fakeText();
  adapter.setResponses(
    answers.map((answer) => ({ request }) => {
      prompts.push({ system: request.systemPrompts, messages: structuredClone(request.messages) });
      return answer;
    }),
  );
  const stock = vi.fn(({ item }) => {
    if (item !== "lamp") throw new Error("No such item");
    return { left: 3 };
  });
  const refund = vi.fn(() => "refunded");
  const inputSchema = z.object({ item: z.string() });
  const tools = [
    toolDefinition({ name: "stock", description: "Stock", inputSchema }).server(stock),
    toolDefinition({
      name: "refund",
      description: "Refunds",
      inputSchema,
      needsApproval: true,
    }).server(refund),
  ];

  const users = [];
  async function handle(request) {
    const params = await chatParamsFromRequest(request);
    const { messages, threadId, runId, parentRunId, resume } = params;
    users.push(params.forwardedProps.user);
    const stream = chat({
      ...{ adapter, messages, threadId, runId, parentRunId, resume },
      systemPrompts: params.aguiContext.map(({ value }) => value),
      tools: mergeAgentTools(tools, params.tools),
      debug: false,
    });
    return toServerSentEventsResponse(stream);
  }
  const http = await listen(getRequestListener(handle, { overrideGlobalObjects: false }));
  onTestFinished(http.close);
  /** The results that the agent's model saw in its last request, by call id. */
  const results = () =>
    Object.fromEntries(
      prompts
        .at(-1)
        .messages.filter(({ role }) => role === "tool")
        .map(({ toolCallId, content }) => [toolCallId, content]),
    );
  return { ...startOn(http.url, options), prompts, results, users, stock, refund };
}

test("the agent uses its own tool and the page's function in one turn, and remembers both", async () => {
  const scene = await startTanStack(
    [
      { text: "Checking.", ...calls(["own_1", "stock", { item: "lamp" }]) },
      { text: "Now the cart.", ...calls(["page_1", "getCart"]) },
      { text: "One lamp, and three are left." },
      { text: "You're welcome." },
    ],
    { authenticate: () => ({ id: "ann", role: "admin" }), instructions: "Be brief." },
  );
  const answer = await scene.client.sendMessage("Is my lamp in stock?");
  expect(outline(answer)).toEqual([
    "Checking.",
    "stock: success",
    "Now the cart.",
    "getCart: success",
    "One lamp, and three are left.",
  ]);
  expect(answer.parts[1].call).toMatchObject({ arguments: { item: "lamp" }, result: { left: 3 } });

  expect((await scene.client.sendMessage("Thanks")).content).toBe("You're welcome.");
  expect(scene.results()).toEqual({
    own_1: '{"left":3}',
    page_1: '{"status":"success","result":["lamp"]}',
  });
  expect([scene.stock.mock.calls.length, scene.ran.length]).toEqual([1, 1]);
  expect(scene.users).toEqual(Array(3).fill({ id: "ann", role: "admin" }));
  expect(scene.prompts[0].system.join()).toContain("Be brief.");
});

test("it writes a script, whose call waits for approval", async () => {
  const code = "return (await rtcAgent.pay({ amount: 5 })) + (await rtcAgent.getCart({})).length";
  const { client, results } = await startTanStack(
    [calls(["s", "script", { code }]), { text: "Paid." }],
    { client: { scripts: true } },
  );
  client.registerFunction("pay", ({ amount }) => amount, {
    description: "Pays",
    parameters: { type: "object", properties: { amount: { type: "number" } } },
    requiresApproval: true,
  });
  const answer = client.sendMessage("Pay");
  await approve(client, { functionName: "pay" });
  expect(outline(await answer)).toEqual(["script: success", "Paid."]);
  expect(JSON.parse(results().s).result).toBe(6);
});

test.each([
  ["approved", "approveFunction", "success", 1],
  ["declined", "rejectFunction", "cancelled", 0],
])("its own tool asks through our approvals, and is %s", async (_, decide, status, runs) => {
  const { client, refund, ran, results } = await startTanStack([
    calls(["p", "getCart"], ["r", "refund", { item: "lamp" }]),
    { text: "That's that." },
    { text: "Bye." },
  ]);
  const answer = client.sendMessage("Refund my lamp");
  const approval = await asked(client, { functionName: "refund", arguments: { item: "lamp" } });
  expect(refund).not.toHaveBeenCalled();
  client[decide](approval.invocationId);

  expect(outline(await answer)).toEqual([`refund: ${status}`, "getCart: success", "That's that."]);
  expect((await client.sendMessage("Bye")).content).toBe("Bye.");
  expect([refund.mock.calls.length, ran.length]).toEqual([runs, 1]);
  expect(Object.keys(results()).sort()).toEqual(["p", "r"]);
});

test("its own tool that throws is shown as failed", async () => {
  const { client } = await startTanStack([
    calls(["a", "stock", { item: "sofa" }]),
    { text: "Sorry." },
  ]);
  expect(outline(await client.sendMessage("Sofa?"))).toEqual(["stock: error", "Sorry."]);
});

test("its model fails after its tool ran: the card stays, and a retry doesn't run the tool again", async () => {
  const { client, stock, results } = await startTanStack([
    calls(["a", "stock", { item: "lamp" }]),
    { error: "Bad key sk-PRIVATE" },
    { text: "Three." },
  ]);
  const failed = await failure(client, client.sendMessage("How many lamps?"));
  expect([failed.error.code, failed.shown]).toEqual(["agent_run_cut_off", ["stock: success"]]);
  expect(failed.error.message).not.toContain("PRIVATE");

  expect(outline(await client.retry())).toEqual(["stock: success", "Three."]);
  expect([stock.mock.calls.length, results()]).toEqual([1, { a: '{"left":3}' }]);
});
