import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { anthropic, compatible, PROVIDERS } from "./providers.js";
import { KEY, PRIVATE } from "./servers/strict-server.js";
import { startAgent } from "./start-agent.js";

const DONE = { text: "Done." };
const CALL = { reasoning: "Plan.", calls: [{ name: "save", args: {} }] };
const AT_ONCE = { "retry-after-ms": "1" };

/** Sends a message that must fail, with nothing of the provider's in the log or sent to the client. */
async function failTurn({ client, sentToClient, log }) {
  const error = await client.sendMessage("Go").catch((error) => error);
  expect(error).toMatchObject({ name: "AgentError", type: "model_error" });
  expect(sentToClient()).toContain(error.code);
  expect(JSON.stringify(log)).toContain("model request failed");
  expect(sentToClient() + inspect(log, { depth: null })).not.toMatch(
    new RegExp(`${PRIVATE}|${KEY}`),
  );
  return error;
}

async function expectRecovery({ client, vendor }) {
  vendor.script = [DONE];
  expect(await client.sendMessage("Try again")).toMatchObject({ content: "Done.", status: "DONE" });
}

describe.each([...PROVIDERS, compatible("mistral-small")])("with $name", (provider) => {
  test("a 429 is tried again after the wait that it asks for", async () => {
    const { client, vendor } = await startAgent(provider, [
      { fail: 429, headers: { "retry-after": "2" } },
      DONE,
    ]);
    expect((await client.sendMessage("Go")).content).toBe("Done.");
    const [first, second] = vendor.requests;
    expect(second.at - first.at).toBeGreaterThan(1950);
  });

  test("lasting 500s after a call end in an error, and the handler has run once", async () => {
    const agent = await startAgent(provider, [CALL, { fail: 500, headers: AT_ONCE }]);
    const runs = agent.register("save");
    await failTurn(agent);
    const tries = agent.vendor.requests.length - 1;
    expect(tries).toBeGreaterThan(1);
    expect(tries).toBeLessThanOrEqual(5);
    await expectRecovery(agent);
    expect(runs).toHaveLength(1);
  });

  test("a stream cut after a call's name is tried again, and leaves no trace", async () => {
    const script = [{ text: "Half", calls: [{ name: "save" }], end: "cut" }, DONE];
    const { client, register } = await startAgent(provider, script);
    const runs = register("save");
    expect((await client.sendMessage("Go")).content).toBe("Done.");
    expect(runs).toEqual([]);
  });

  test.each([400, "quota"])("a failure of %s is not tried again", async (fail) => {
    const agent = await startAgent(provider, [{ fail }]);
    await failTurn(agent);
    expect(agent.vendor.requests).toHaveLength(1);
    await expectRecovery(agent);
  });

  test("a wrong key fails at once, and the conversation goes on when it is valid", async () => {
    const key = `${KEY}-new`;
    const agent = await startAgent(provider, [], { key });
    await failTurn(agent);
    expect(agent.vendor.refusals).toHaveLength(1);
    agent.vendor.key = key;
    await expectRecovery(agent);
  });

  test("an overflow that no shortening cures ends in an error", async () => {
    const agent = await startAgent(provider, []);
    agent.vendor.contextSize = 10;
    await failTurn(agent);
    agent.vendor.contextSize = Number.POSITIVE_INFINITY;
    await expectRecovery(agent);
  });

  test("a stop aborts the provider's request", async () => {
    const agent = await startAgent(provider, [{ reasoning: "Plan.", text: "Well", end: "hang" }]);
    const started = new Promise((resolve) => agent.client.on("message:chunk", resolve));
    const answer = agent.client.sendMessage("Go");
    await started;
    await agent.client.stop();
    expect((await answer).status).toBe("CANCELED");
    await expect.poll(() => agent.vendor.requests[0].aborted).toBe(true);
    await expectRecovery(agent);
  });

  test.each([
    ["only reasoning", { reasoning: "Plan.", finish: "length" }],
    ["only white space", { reasoning: "Plan.", text: "\n\n" }],
    ["nothing, by a filter", { finish: "filtered" }],
  ])("an answer of %s does not spoil the history", async (_, step) => {
    const agent = await startAgent(provider, [step]);
    await Promise.allSettled([agent.client.sendMessage("Go")]);
    await expectRecovery(agent);
    expect(agent.vendor.refusals).toEqual([]);
  });
});

test.each(PROVIDERS)(
  "a dropped connection to $name ends in an error, until it is back",
  async (provider) => {
    const agent = await startAgent(provider, [], { limits: { modelRetries: 1 } });
    // The port stays ours, so that no other test's server can take it and answer.
    const drop = (socket) => socket.destroy();
    agent.vendor.server.on("connection", drop);
    await failTurn(agent);
    agent.vendor.server.off("connection", drop);
    await expectRecovery(agent);
  },
);

test("a missing key fails the turn with the name of its variable", async () => {
  const error = await failTurn(await startAgent(anthropic, [], { key: "" }));
  expect(error.message).toContain("ANTHROPIC_API_KEY");
});
