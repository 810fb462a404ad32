// A request that is too large for a model or a plan gets smaller, and the conversation goes on.

import { expect, test } from "vitest";
import { anthropic, compatible, google, openai } from "./providers.js";
import { Refusal } from "./servers/strict-server.js";
import { startAgent } from "./start-agent.js";

const DONE = { text: "Done." };

const outputOf = (body) =>
  body.max_tokens ?? body.max_output_tokens ?? body.generationConfig.maxOutputTokens;
const inputOf = (body) => Math.ceil(JSON.stringify(body).length / 4);

/** Refuses a request whose input and output limit together are over `limit` tokens. */
const window =
  (limit, message, status = 400, code = undefined) =>
  (body) => {
    const [input, output] = [inputOf(body), outputOf(body)];
    if (input + output > limit) throw new Refusal(message(input, output), status, code);
  };

const WINDOWS = [
  [
    "vLLM's window",
    compatible(),
    window(
      6000,
      (input, output) =>
        `This model's maximum context length is 6000 tokens. However, you requested ${output} output tokens and your prompt contains at least ${input} input tokens.`,
    ),
  ],
  [
    "an older vLLM's window",
    compatible(),
    window(
      6000,
      (_, output) =>
        `'max_tokens' or 'max_completion_tokens' is too large: ${output}. This model's maximum context length is 6000 tokens.`,
    ),
  ],
  [
    "Groq's minute",
    compatible(),
    window(
      6000,
      (input, output) =>
        `Request too large for model \`qwen3\` in organization \`org_1\` service tier \`on_demand\` on tokens per minute (TPM): Limit 6000, Requested ${input + output}, please reduce your message size and try again.`,
      413,
      "rate_limit_exceeded",
    ),
  ],
  [
    "OpenAI's minute",
    openai,
    window(
      6000,
      (input, output) =>
        `Request too large for gpt-5 in organization org-1 on tokens per min (TPM): Limit 6000, Requested ${input + output}. The input or output tokens must be reduced in order to run successfully.`,
      429,
      "rate_limit_exceeded",
    ),
  ],
];

test.each(WINDOWS)("%s is learned from one refusal", async (_, provider, rule) => {
  const { client, vendor } = await startAgent(provider, [DONE]);
  vendor.rule = rule;
  expect((await client.sendMessage("hi")).content).toBe("Done.");
  for (let count = 0; count < 8; count++) await client.sendMessage("word ".repeat(600));
  expect(vendor.refusals).toHaveLength(1);
  expect(outputOf(vendor.requests.at(-1).body)).toBe(1500);
});

test.each(WINDOWS)("a history that is already over %s is shortened", async (_, provider, rule) => {
  const { client, vendor } = await startAgent(provider, [DONE]);
  for (let count = 0; count < 8; count++) await client.sendMessage("word ".repeat(600));
  vendor.rule = rule;
  expect((await client.sendMessage("hi")).content).toBe("Done.");
  expect(vendor.refusals).toHaveLength(1);
  expect(outputOf(vendor.requests.at(-1).body)).toBe(1500);
});

test("a window that the refusal doesn't state is found by trying", async () => {
  const { client, vendor } = await startAgent(compatible(), [DONE]);
  vendor.rule = window(6000, () => "Please reduce the length of the messages or completion.");
  for (let count = 0; count < 8; count++) {
    expect((await client.sendMessage("word ".repeat(600))).content).toBe("Done.");
  }
});

test.each([
  [
    compatible(),
    400,
    "`max_tokens` must be less than or equal to `4096`, the maximum value for `max_tokens` is less than the `context_window` for this model",
  ],
  [compatible(), 400, "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]"],
  [compatible(), 402, "This request requires more credits, or fewer max_tokens."],
  [
    anthropic,
    400,
    "max_tokens: 32768 > 4096, which is the maximum allowed number of output tokens",
  ],
])("a model's own limit on output is found once: %#", async (provider, status, message) => {
  const { client, vendor } = await startAgent(provider, [DONE]);
  vendor.rule = (body) => {
    if (outputOf(body) > 4096) throw new Refusal(message, status);
  };
  await client.sendMessage("hi");
  const refusals = vendor.refusals.length;
  await client.sendMessage("hi again");
  expect(vendor.refusals).toHaveLength(refusals);
  expect(vendor.requests.map(({ body }) => outputOf(body))).toEqual([4096, 4096]);
});

test("a provider that allows no output ends the turn with that cause", async () => {
  const { client, vendor } = await startAgent(compatible(), [DONE]);
  vendor.rule = () => {
    throw new Refusal("This request requires more credits, or fewer max_tokens.", 402);
  };
  await expect(client.sendMessage("hi")).rejects.toMatchObject({ code: "model_output_limit" });
});

test.each([openai, anthropic, google])(
  "a reasoning model of $name has room to think",
  async (provider) => {
    const { client, vendor } = await startAgent(provider, [DONE]);
    await client.sendMessage("hi");
    expect(outputOf(vendor.requests[0].body)).toBe(32_768);
  },
);

test.each([
  [{}, [8192, 32_000]],
  [{ reasoningTokens: 0 }, [8192, 8192]],
])(
  "with the limits %j, a model that runs out while reasoning is given %j",
  async (limits, given) => {
    const script = [{ reasoning: "Hm", finish: "length" }];
    const { client, vendor } = await startAgent(compatible(), script, { limits });
    await expect(client.sendMessage("hi")).rejects.toMatchObject({ code: "model_empty_answer" });
    expect(vendor.requests.map(({ body }) => outputOf(body))).toEqual(given);
  },
);

test("a message that moderation refuses is not sent again, and the key is not blamed", async () => {
  const { client, vendor } = await startAgent(compatible(), [DONE]);
  vendor.rule = (body) => {
    if (!JSON.stringify(body).includes("rude")) return;
    throw new Refusal('qwen3 requires moderation on OpenAI. Your input was flagged for "x".', 403);
  };
  await expect(client.sendMessage("Something rude")).rejects.toMatchObject({
    code: "model_filtered",
  });
  expect((await client.sendMessage("Sorry")).content).toBe("Done.");
});
