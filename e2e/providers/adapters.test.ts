import { describe, expect, test, vi } from "vitest";
import { resolveModel } from "../../src/server/models/resolve-model.js";
import { ask, CALL_ID, continueWith } from "./ask.js";
import {
  anthropic,
  compatible,
  google,
  MODEL_OBJECTS,
  openai,
  PROVIDERS,
  startProvider,
} from "./providers.js";
import { CALL_SIGNATURE } from "./servers/gemini.js";
import { KEY, PRIVATE } from "./servers/strict-server.js";

async function start(provider, script, key?) {
  const { vendor, option } = await startProvider(provider, script, key);
  return { vendor, option, model: resolveModel(option) };
}

describe.each([...PROVIDERS, ...MODEL_OBJECTS])("the adapter for $name", (provider) => {
  test("streams text, and gives the calls and the usage", async () => {
    const calls = [{ name: "add", args: { a: "naïve 🙂" } }];
    const { model } = await start(provider, [{ text: "One moment, señor 🙂.", calls }]);
    const deltas = [];
    const reply = await ask(model, { onText: (delta) => deltas.push(delta) });
    expect(deltas.length).toBeGreaterThan(1);
    expect(deltas.join("")).toBe("One moment, señor 🙂.");
    expect(reply).toMatchObject({
      finish: "stop",
      parts: [
        { type: "text", text: "One moment, señor 🙂." },
        { type: "call", name: "add", arguments: '{"a":"naïve 🙂"}' },
      ],
      usage: { inputTokens: 100, cachedInputTokens: 60, outputTokens: 7 },
    });
  });

  test.each(["length", "filtered"])("reports a finish of %s", async (finish) => {
    const { model } = await start(provider, [{ text: "Well", finish }]);
    expect((await ask(model)).finish).toBe(finish);
  });

  test.each([
    ["a cut stream", { text: "Half", calls: [{ name: "add" }], end: "cut" }, "unavailable"],
    ["a reset connection", { text: "Half", end: "reset" }, "unavailable"],
    ["an error in the stream", { text: "Half", end: "error" }, "unavailable"],
    ["an unknown finish reason", { text: "Half", finish: "unknown" }, "unavailable"],
    ["a 500", { fail: 500 }, "unavailable"],
    ["a 529", { fail: 529 }, "unavailable"],
    ["a 429", { fail: 429 }, "rate_limited"],
    ["a 413", { fail: 413 }, "context_overflow"],
    ["a 400", { fail: 400 }, "rejected"],
    ["a 404", { fail: 404 }, "not_configured"],
    ["an exhausted quota", { fail: "quota" }, "rejected"],
  ])("classifies %s after one request, and does not quote it", async (_, step, code) => {
    const { model, vendor } = await start(provider, [step]);
    const error = await ask(model).catch((error) => error);
    expect(error).toMatchObject({ name: "ModelError", code, cause: undefined });
    expect(error.message).not.toContain(PRIVATE);
    expect(vendor.requests).toHaveLength(1);
  });

  test("tells a wrong key, an overflow and a dead server apart", async () => {
    const wrong = await start(provider, [], "wrong-key");
    await expect(ask(wrong.model)).rejects.toMatchObject({
      code: "unauthorized",
      message: expect.not.stringContaining("wrong-key"),
    });
    const { model, vendor } = await start(provider, []);
    vendor.contextSize = 10;
    await expect(ask(model)).rejects.toMatchObject({ code: "context_overflow" });
    vendor.server.on("connection", (socket) => socket.destroy()).closeAllConnections();
    await expect(ask(model)).rejects.toMatchObject({ code: "unavailable" });
  });

  test("reads the wait in seconds, in milliseconds or as a date", async () => {
    const { model } = await start(provider, [
      { fail: 429, headers: { "retry-after": "7" } },
      { fail: 429, headers: { "retry-after": "1", "retry-after-ms": "250" } },
      { fail: 503, headers: { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() } },
      { fail: 429, headers: { "retry-after": "soon" } },
    ]);
    const wait = () => ask(model).catch((error) => error.retryAfterMs);
    expect(await wait()).toBe(7000);
    expect(await wait()).toBe(250);
    expect(Math.ceil((await wait()) / 600_000)).toBe(6);
    expect(await wait()).toBeUndefined();
  });

  test("closes the connection and rejects with the reason of an abort", async () => {
    const { model, vendor } = await start(provider, [{ text: "Thinking", end: "hang" }]);
    const stop = new AbortController();
    const reason = new Error("Stopped.");
    await expect(
      ask(model, { signal: stop.signal, onText: () => stop.abort(reason) }),
    ).rejects.toBe(reason);
    await expect.poll(() => vendor.requests[0].aborted).toBe(true);
  });
});

describe.each([openai, anthropic, compatible()])("the adapter for $name", (provider) => {
  test.each(['{"a":"ha', ""])("keeps a call that was cut at %j as it was", async (args) => {
    const { model } = await start(provider, [{ calls: [{ name: "add", args }], finish: "length" }]);
    expect(await ask(model)).toMatchObject({ finish: "length", parts: [{ arguments: args }] });
  });
});

/** Sends a reply with reasoning and a call back, and gives the body of that second request. */
async function replay(provider, { stale = false, text = "Adding." } = {}) {
  const { model, vendor } = await start(provider, [
    { reasoning: "Plan.", text, calls: [{ name: "add", args: {} }] },
  ]);
  const messages = continueWith(await ask(model), stale);
  await ask(model, { messages, ...(stale && { system: "Changed." }) });
  return vendor.requests[1].body;
}

test("OpenAI is told to store nothing and to leave schemas loose", async () => {
  expect(await replay(openai)).toMatchObject({
    store: false,
    include: ["reasoning.encrypted_content"],
    tools: [{ strict: false }],
  });
});

test("OpenAI gets a stale message with its phase, but no reasoning or item id", async () => {
  expect((await replay(openai, { stale: true })).input.slice(2, 4)).toEqual([
    { role: "assistant", content: [{ type: "output_text", text: "Adding." }], phase: "commentary" },
    { type: "function_call", call_id: CALL_ID, name: "add", arguments: "{}" },
  ]);
});

test("OpenAI does not get back reasoning that was cut before it led to anything", async () => {
  const body = { model: "gpt-5", include: ["reasoning.encrypted_content"] };
  const answer = openai.protocol.stream({ calls: [{ name: "add", args: {} }] }, body);
  const cut = openai.protocol.stream({ reasoning: "And", finish: "length" }, body);
  const events = [...answer.slice(0, -1), ...cut.slice(1)];
  const { model, vendor } = await start(openai, [{ events }, { text: "Done." }]);
  await ask(model, { messages: continueWith(await ask(model)) });
  expect(vendor.requests[1].body.input.slice(2)).toMatchObject([
    { type: "function_call" },
    { type: "function_call_output" },
  ]);
});

test("Anthropic gets a breakpoint on the system prompt, the last request's end and this one's", async () => {
  const { system, messages } = await replay(anthropic);
  const marked = [...system, ...messages.flatMap(({ content }) => content)].filter(
    (block) => block.cache_control,
  );
  expect(marked).toMatchObject([
    { text: "Be brief." },
    { text: "Page: /\n\nHi" },
    { type: "tool_result" },
  ]);
});

test("Anthropic gets neither stale thinking nor blank text", async () => {
  const { messages } = await replay(anthropic, { stale: true, text: "\n\n" });
  expect(messages[1].content).toMatchObject([{ type: "tool_use" }]);
});

test("Gemini gets the documented placeholder for a stale signature", async () => {
  const { contents } = await replay(google, { stale: true });
  expect(contents[1].parts.at(-1).thoughtSignature).toBe("skip_thought_signature_validator");
});

test("Gemini through a compatible URL gets its signature back, or the placeholder", async () => {
  const signature = async (stale) =>
    (await replay(compatible("gemini-3-flash-preview"), { stale })).messages[2].tool_calls[0]
      .extra_content.google.thought_signature;
  expect(await signature(false)).toBe(CALL_SIGNATURE);
  expect(await signature(true)).toBe("skip_thought_signature_validator");
});

test.each([false, true])("DeepSeek gets its reasoning back when stale is %s", async (stale) => {
  const { messages } = await replay(compatible("deepseek-reasoner"), { stale });
  expect(messages[2].reasoning_content).toBe("Plan.");
});

test("a key and provider options in the settings reach the vendor", async () => {
  const { vendor, option } = await startProvider(openai, [{ text: "Hi." }], "wrong-key");
  await ask(
    resolveModel({
      name: option,
      key: KEY,
      providerOptions: { openai: { reasoningEffort: "low" } },
    }),
  );
  expect(vendor.requests[0].body).toMatchObject({ store: false, reasoning: { effort: "low" } });
});

test.each([
  [openai, "OPENAI_API_KEY"],
  [anthropic, "ANTHROPIC_API_KEY"],
  [google, "GOOGLE_GENERATIVE_AI_API_KEY or GEMINI_API_KEY"],
])(
  "a missing key for $name is reported by its variable, until it is set",
  async (provider, variables) => {
    const { model } = await start(provider, [{ text: "Hi." }], " ");
    const error = { code: "not_configured", message: expect.stringContaining(variables) };
    await expect(model.prepare()).rejects.toMatchObject(error);
    await expect(ask(model)).rejects.toMatchObject(error);
    vi.stubEnv(variables.split(" ")[0], KEY);
    expect((await ask(model)).finish).toBe("stop");
  },
);
