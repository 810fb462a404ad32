// Models that are reached through someone else's server or provider package.

import { simulateReadableStream } from "ai";
import { expect, test } from "vitest";
import { resolveModel } from "../../src/server/models/resolve-model.js";
import { ask, CALL_ID, continueWith } from "./ask.js";
import { compatible, otherObject, startProvider } from "./providers.js";
import { CALL_SIGNATURE, NO_SIGNATURE } from "./servers/gemini.js";
import { startAgent } from "./start-agent.js";

const CALL = { reasoning: "Plan.", calls: [{ name: "add", args: {} }] };

async function start(provider, script) {
  const { vendor, option } = await startProvider(provider, script);
  return { vendor, model: resolveModel(option) };
}

test.each([
  ["Mistral's list of parts", compatible("magistral-mistral")],
  ["<think> tags", compatible("minimax-m2")],
  ["<think> tags from a model object", otherObject("minimax-m2")],
])("in %s, text is text and reasoning is reasoning", async (_, provider) => {
  const { model } = await start(provider, [{ reasoning: "Let me plan.", text: "It is 3 < 4." }]);
  let streamed = "";
  const reply = await ask(model, {
    onText(delta) {
      streamed += delta;
    },
  });
  expect(streamed).toBe("It is 3 < 4.");
  expect(reply.parts).toMatchObject([
    { type: "reasoning", text: "Let me plan." },
    { type: "text", text: "It is 3 < 4." },
  ]);
});

test("reasoning in <think> tags goes back with the call that it led to", async () => {
  const { model, vendor } = await start(compatible("minimax-m2"), [CALL]);
  await ask(model, { messages: continueWith(await ask(model)) });
  expect(vendor.requests[1].body.messages[2].content).toBe("<think>Plan.</think>\n\n");
});

test.each([
  [false, CALL_SIGNATURE],
  [true, NO_SIGNATURE],
])(
  "Gemini's signature through OpenRouter names our call, when stale is %s",
  async (stale, data) => {
    const { model, vendor } = await start(compatible("google/gemini-3.8-flash"), [CALL]);
    await ask(model, { messages: continueWith(await ask(model), stale) });
    expect(vendor.requests[1].body.messages[2].reasoning_details).toMatchObject([
      { id: CALL_ID, data },
    ]);
  },
);

test("DeepSeek V4 takes a history with a stopped turn", async () => {
  const script = [{ reasoning: "Plan.", end: "hang" }, { text: "Done." }];
  const { client, vendor } = await startAgent(compatible("deepseek-v4-flash"), script);
  const stopped = client.sendMessage("Go");
  await expect.poll(() => vendor.requests).toHaveLength(1);
  await client.stop();
  await stopped;
  expect((await client.sendMessage("Again")).content).toBe("Done.");
  expect(vendor.requests[1].body.messages[2]).toMatchObject({ role: "assistant" });
});

test.each([
  ["anthropic/claude-sonnet-5-6", ["system", "user", "tool"]],
  ["qwen3", []],
])("%s by URL has cache marks on %j", async (name, roles) => {
  const { model, vendor } = await start(compatible(name), [CALL]);
  await ask(model, { messages: continueWith(await ask(model)) });
  const marked = vendor.requests[1].body.messages.filter(
    ({ content }) => content?.[0].cache_control,
  );
  expect(marked.map(({ role }) => role)).toEqual(roles);
});

/** The options that an AI SDK model object is called with. */
async function optionsFor(identity, request) {
  const chunks = [{ type: "finish", finishReason: { unified: "stop" } }];
  let seen = {};
  async function doStream(options) {
    seen = options;
    return { stream: simulateReadableStream({ chunks }) };
  }
  await ask(resolveModel({ specificationVersion: "v3", ...identity, doStream }), request);
  return seen;
}

test.each([
  [
    "amazon-bedrock",
    "us.anthropic.claude-sonnet-5-6",
    { bedrock: { cachePoint: { type: "default" } } },
  ],
  [
    "openrouter",
    "anthropic/claude-sonnet-5-6",
    { anthropic: { cacheControl: { type: "ephemeral" } } },
  ],
])("Claude as a model object of %s has cache marks", async (provider, modelId, mark) => {
  const { prompt } = await optionsFor({ provider, modelId });
  expect(prompt).toMatchObject([{ providerOptions: mark }, { providerOptions: mark }]);
});

test.each(["us.deepseek.r1-v1:0", "anthropic.claude-3-haiku-20240307-v1:0"])(
  "%s has no cache mark, which Bedrock would refuse",
  async (modelId) => {
    const { prompt } = await optionsFor({ provider: "amazon-bedrock", modelId });
    expect(prompt.map(({ providerOptions }) => providerOptions)).toEqual([undefined, undefined]);
  },
);

test("Gemini's signature names our call in OpenRouter's model object too", async () => {
  const detail = {
    type: "reasoning.encrypted",
    format: "google-gemini-v1",
    id: "tool_1",
    data: "s",
  };
  const providerData = { openrouter: { reasoning_details: [detail] } };
  const messages = continueWith({ parts: [{ type: "call", name: "add", providerData }] });
  const { prompt } = await optionsFor(
    { provider: "openrouter", modelId: "google/gemini" },
    { messages },
  );
  expect(prompt[2].content[0].providerOptions.openrouter.reasoning_details).toEqual([
    { ...detail, id: CALL_ID },
  ]);
});

test("a Gemini object of AI SDK 7 keeps records and numeric enums", async () => {
  const properties = {
    stock: { type: "object", additionalProperties: { type: "number" } },
    size: { type: "number", enum: [1, 2] },
  };
  const { tools } = await optionsFor(
    { specificationVersion: "v4", provider: "google.generative-ai", modelId: "gemini-3.8-flash" },
    { tools: [{ name: "save", description: "", parameters: { type: "object", properties } }] },
  );
  expect(tools[0].inputSchema.properties).toEqual(properties);
});
