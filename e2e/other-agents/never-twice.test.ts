// An AG-UI agent may act during a run, so a run that has begun is never made again.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AgentClient } from "pagehand";
import { createAgentServer } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { listen } from "../support/listen.js";
import {
  call,
  FOR_EVER,
  failure,
  finish,
  lastAnswer,
  outline,
  result,
  say,
  serveMockAgent,
  startMock,
  startOn,
} from "./mock-agent.js";

const answering =
  (status, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end('{"error":"PRIVATE"}');

test.each([
  ["ends early", [say("m", "Half")], "without RUN_FINISHED"],
  ["sends RUN_ERROR", [{ type: "RUN_ERROR", message: "PRIVATE", code: "E42" }], "RUN_ERROR (E42)"],
  ["cancels", [finish({ outcome: { type: "cancelled" } })], "cancelled"],
  ["says nothing", [finish()], "no text and no calls"],
  ["sends what isn't JSON", ["data: PRIVATE\n\n"], "not JSON"],
  ["sends a bad event", [{ type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: 1 }], '"delta"'],
  ["breaks off after a call of ours", [call("a", "getCart")], "without RUN_FINISHED"],
  ["leaves a call unfinished", [call("a", "getCart")[0], finish()], "no TOOL_CALL_END"],
  ["uses a call's id twice", [call("a", "getCart"), call("a", "getCart"), finish()], "same id"],
  ["writes without end", [say("m", "x".repeat(1_000_001))], "over 1000000 characters"],
  ["drops the connection", (response) => response.destroy(), "broke off"],
  ["answers 503", answering(503), "HTTP 503"],
  ["answers with JSON", answering(200, { "content-type": "application/json" }), "event stream"],
])("an agent that %s fails the turn, and isn't asked again", async (_, run, reason) => {
  const { client, inputs, logged, ran } = await startMock([run], { headers: { key: "PRIVATE" } });
  const { error } = await failure(client, client.sendMessage("Go"));
  expect(error.code).toBe("agent_run_cut_off");
  expect(error.message).toContain("may already have done some of the work");
  expect([inputs.length, ran]).toEqual([1, []]);
  expect(logged[0].reason).toContain(reason);
  expect(JSON.stringify([logged, error.message, client.getSnapshot()])).not.toContain("PRIVATE");
});

test.each([
  ["modelSilenceMs", "went silent"],
  ["modelStepMs", "took too long"],
])("%s ends a run, and closes its connection", async (limit, words) => {
  const { client, requests } = await startMock([[FOR_EVER]], { limits: { [limit]: 1_000 } });
  await expect(client.sendMessage("Go")).rejects.toThrow(words);
  await expect.poll(() => requests.map(({ response }) => response.closed)).toEqual([true]);
});

test("the chat and the agent are both told what a broken run may have done", async () => {
  const { client, inputs } = await startMock([[call("a", "charge"), say("m", "Charg")], []]);
  const { shown } = await failure(client, client.sendMessage("Pay"));
  expect(shown).toEqual(["charge: unknown", "Charg"]);
  await failure(client, client.retry());
  expect(outline(await client.retry())).toEqual(["charge: unknown", "Done."]);

  const cutOff = { role: "assistant", content: expect.stringContaining("may have taken actions") };
  const goOn = { role: "user", content: expect.stringContaining("Check what has been done") };
  const { messages } = inputs[2];
  expect(messages.slice(3)).toMatchObject([
    { toolCallId: "a", content: expect.stringContaining("outcome unknown") },
    ...[cutOff, goOn, cutOff, goOn],
  ]);
  expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length);
});

test("a result that came just before the stream broke is kept", async () => {
  const { client } = await startMock([[call("a", "charge"), result("a", "ok"), "data: {\n\n"]]);
  expect((await failure(client, client.sendMessage("Pay"))).shown).toEqual(["charge: success"]);
});

test("a stop closes the connection, and the next run is told", async () => {
  const { client, inputs, requests } = await startMock([[call("a", "charge"), FOR_EVER]]);
  const answer = client.sendMessage("Pay");
  await expect.poll(() => lastAnswer(client)).toEqual(["charge: running"]);
  client.stop();
  expect(outline(await answer)).toEqual(["charge: unknown"]);
  await expect.poll(() => requests[0].response.closed).toBe(true);
  await client.sendMessage("Did it go through?");
  expect(inputs[1].messages.at(-2).content).toContain("cut off");
});

test("a server that takes the turn over ends it, and doesn't start the run again", async () => {
  const mock = await serveMockAgent([[call("a", "charge"), FOR_EVER]]);
  const folder = mkdtempSync(join(tmpdir(), "pagehand-"));
  const start = () =>
    createAgentServer({
      model: { agUi: mock.url },
      database: join(folder, "agent.db"),
      logger: silentLogger,
      limits: { shutdownMs: 0 },
    });
  let server = start();
  const client = new AgentClient({
    baseUrl: "http://localhost",
    fetch: (url, init) => server.fetch(new Request(url, init)),
  });
  onTestFinished(async () => {
    client.destroy();
    await server.close();
    rmSync(folder, { recursive: true });
  });

  const answer = client.sendMessage("Pay");
  await expect.poll(() => lastAnswer(client)).toEqual(["charge: running"]);
  await server.close();
  server = start();
  const { error, shown } = await failure(client, answer);
  expect([error.code, shown]).toEqual(["agent_run_cut_off", ["charge: unknown"]]);
  expect(mock.inputs).toHaveLength(1);
});

test("regenerate() is refused, and the answer stays", async () => {
  const { client, inputs } = await startMock([]);
  await client.sendMessage("Go");
  await expect(client.regenerate()).rejects.toMatchObject({ code: "model_would_act" });
  expect([lastAnswer(client), inputs.length]).toEqual([["Done."], 1]);
});

test("it is never asked for a summary, and is told what has left its history", async () => {
  const { client, inputs } = await startMock([], { limits: { historyTokens: 1_000 } });
  for (let count = 0; count < 6; count++)
    expect((await client.sendMessage(`Rule ${count}. ${"word ".repeat(300)}`)).status).toBe("DONE");
  expect(inputs).toHaveLength(6);
  expect(inputs[5].messages[1].content).toMatch(/are missing, and have no summary.*Rule 0/s);
});

test("a fallback model takes a run that was refused, and not one that has begun", async () => {
  const { url } = await serveMockAgent([answering(401), [say("m", "Half")]]);
  const fallback = scriptedModel(() => "From the fallback.");
  const { client } = startOn(url, { model: [{ agUi: url }, fallback] });
  expect((await client.sendMessage("One")).content).toBe("From the fallback.");
  await expect(client.sendMessage("Two")).rejects.toMatchObject({ code: "agent_run_cut_off" });
  expect(fallback.requests).toHaveLength(1);
});

test("a fallback model writes the summaries and the second answers", async () => {
  const { url, inputs } = await serveMockAgent([]);
  const fallback = scriptedModel(() => "Again.", { summarize: "The gist." });
  const limits = { historyTokens: 1_000 };
  const { client } = startOn(url, { model: [{ agUi: url }, fallback], limits });
  for (let count = 0; count < 6; count++) await client.sendMessage("word ".repeat(300));
  expect((await client.regenerate()).content).toBe("Again.");
  expect(inputs).toHaveLength(6);
  expect(inputs[5].messages[1].content).toContain("The gist.");
});

test("a run that was refused with 429 is tried again", async () => {
  const { client, inputs } = await startMock([answering(429, { "retry-after": "0" })]);
  expect((await client.sendMessage("Go")).content).toBe("Done.");
  expect(inputs[1].messages).toEqual(inputs[0].messages);
});

test.each([
  [401, "model_unauthorized"],
  [404, "model_not_configured"],
  [422, "model_rejected"],
  [307, "model_not_configured"],
])("HTTP %i is a refusal, whose body and address stay on the server", async (status, code) => {
  const { client, inputs, logged } = await startMock([answering(status, { location: "/moved" })]);
  const { error } = await failure(client, client.sendMessage("Go"));
  expect([error.code, inputs.length]).toEqual([code, 1]);
  expect(error.message).not.toContain("127.0.0.1");
  expect(JSON.stringify([logged, error.message])).not.toContain("PRIVATE");
});

test("an agent that is down has done nothing, so it is tried again", async () => {
  const { url, close } = await listen(() => {});
  await close();
  const { client, logged } = startOn(url, { limits: { modelRetries: 1 } });
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_unavailable" });
  expect(logged.filter(({ reason }) => reason?.includes("ECONNREFUSED"))).toHaveLength(2);
});
