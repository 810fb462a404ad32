// However a model's stream ends or fails to end, the user gets an answer or an error.

import { describe, expect, test } from "vitest";
import { anthropic, anthropicObject, compatible, PROVIDERS } from "./providers.js";
import { chunk } from "./servers/chat-completions.js";
import { COMMENT } from "./servers/strict-server.js";
import { startAgent } from "./start-agent.js";

const DONE = { text: "Done." };
const FOR_EVER = Number.POSITIVE_INFINITY;

describe.each(PROVIDERS)("with $name", (provider) => {
  test.each([
    ["nothing", {}, "model_empty_answer"],
    ["only white space", { text: " \n" }, "model_empty_answer"],
    ["reasoning up to the limit", { reasoning: "Hm", finish: "length" }, "model_empty_answer"],
    [
      "half a text, ended for no known reason",
      { text: "Ha", finish: "unknown" },
      "model_unavailable",
    ],
  ])("an answer of %s is tried again, and then is an error", async (_, step, code) => {
    const script = [step, DONE, step];
    const { client, vendor } = await startAgent(provider, script, { limits: { modelRetries: 1 } });
    expect((await client.sendMessage("Go")).content).toBe("Done.");
    await expect(client.sendMessage("Again")).rejects.toMatchObject({ code });
    expect(vendor.requests).toHaveLength(4);
  });

  test("a model that doesn't exist is named as the cause", async () => {
    const { client, vendor } = await startAgent(provider, [DONE]);
    vendor.rule = () => {
      throw provider.protocol.unknownModel();
    };
    await expect(client.sendMessage("Go")).rejects.toMatchObject({
      code: "model_not_configured",
      message: expect.stringMatching(/(gpt|claude|gemini|qwen)\S* was not found.*retired/),
    });
    expect(vendor.refusals).toHaveLength(1);
  });
});

test.each([
  ...PROVIDERS.map((provider) => ({ ...provider, keepAlive: COMMENT })),
  { ...anthropicObject, keepAlive: anthropic.protocol.keepAlive },
])("keep-alives from $name carry a request past the limit on silence", async (provider) => {
  const script = [{ ...DONE, keepAliveMs: 2400, keepAlive: provider.keepAlive }];
  const limits = { modelSilenceMs: 2000, modelRetries: 0 };
  const { client } = await startAgent(provider, script, { limits });
  expect((await client.sendMessage("Go")).content).toBe("Done.");
});

test.each([
  ["empty deltas", `data: ${JSON.stringify(chunk({ content: "" }))}\n\n`],
  ["comments", COMMENT],
])("endless %s end at the step's deadline, and the connection closes", async (_, keepAlive) => {
  const script = [{ keepAliveMs: FOR_EVER, keepAlive }];
  const { client, vendor } = await startAgent(compatible(), script, {
    limits: { modelStepMs: 1500 },
  });
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_timeout" });
  await expect.poll(() => vendor.requests.map(({ aborted }) => aborted)).toEqual([true]);
});

test("a model that goes silent gets one more try, not three", async () => {
  const { client, log } = await startAgent(compatible(), [{ end: "hang" }], {
    limits: { modelSilenceMs: 300 },
  });
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_unavailable" });
  expect(log.filter(([, message]) => message === "model request failed")).toHaveLength(2);
});

test("the deadline also ends a wait between tries", async () => {
  const script = [{ fail: 429, headers: { "retry-after": "59" } }, DONE];
  const { client } = await startAgent(compatible(), script, { limits: { modelStepMs: 500 } });
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_timeout" });
});

test.each([compatible(), anthropic])(
  "the last event from $name ends the answer, though the connection stays open",
  async (provider) => {
    const { client, vendor } = await startAgent(provider, [{ ...DONE, staysOpen: true }]);
    expect((await client.sendMessage("Go")).content).toBe("Done.");
    await expect.poll(() => vendor.requests.map(({ aborted }) => aborted)).toEqual([true]);
  },
);

test.each([
  ["strings", { prompt_tokens: "120", completion_tokens: "7" }, [120, 120], [7, 7]],
  ["zeros", { prompt_tokens: 0, completion_tokens: 0 }, [200, 5000], [1, 50]],
  ["nonsense", { prompt_tokens: -5, completion_tokens: 1e300 }, [200, 5000], [1, 50]],
  ["nulls", { prompt_tokens: null, completion_tokens: "many" }, [200, 5000], [1, 50]],
  ["nothing", undefined, [200, 5000], [1, 50]],
])("usage given as %s is counted sanely", async (_, usage, input, output) => {
  const events = [{ ...chunk({ content: "Done." }, "stop"), usage }];
  const { client, log } = await startAgent(compatible(), [{ events }]);
  await client.sendMessage("Go");
  const ended = () => log.find(([, message]) => message === "turn ended")?.[0];
  const within = ([least, most]) =>
    expect.toSatisfy((count) => Number.isInteger(count) && count >= least && count <= most);
  await expect
    .poll(ended)
    .toMatchObject({ inputTokens: within(input), outputTokens: within(output) });
});
