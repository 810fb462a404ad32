import { simulateReadableStream } from "ai";
import { expect, test } from "vitest";
import { resolveModel } from "./resolve-model.js";

const request = (signal = new AbortController().signal) => ({
  system: "",
  messages: [{ role: "user", context: "", parts: [{ type: "text", text: "Hi" }] }],
  tools: [],
  maxOutputTokens: 100,
  signal,
  onText() {},
  onActivity() {},
});

const aiSdkModel = (fields) => ({
  specificationVersion: "v4",
  provider: "acme",
  modelId: "m",
  ...fields,
});

test.each(["", "gpt-5", "openai", "openai:", "opnai:gpt-5", "local:", "llama3:8b"])(
  "%j is refused with the valid forms",
  (option) => expect(() => resolveModel(option)).toThrow(/openai:NAME.*local:FILE/),
);

test.each([
  [null, /must be a string/],
  [{ url: "http://127.0.0.1/v1" }, /must be a string/],
  [{ name: "", url: "http://127.0.0.1/v1" }, /name of a model/],
  [{ name: "openai:gpt-5", baseURL: "http://127.0.0.1/v1" }, /no option "model.baseURL"/],
  [{ name: "m", url: "localhost:11434" }, /must start with http/],
  [{ name: "m", url: "http://me:secret@127.0.0.1/v1" }, /can't hold a user name/],
  [{ name: "openai:gpt-5", providerOptions: { reasoningEffort: "low" } }, /like { openai: /],
  [aiSdkModel({ specificationVersion: "v2", doStream() {} }), /specification v2.*v3 and v4/],
  [aiSdkModel({ doEmbed() {} }), /not a language model/],
])("%j is refused with its cause", (option, message) => {
  expect(() => resolveModel(option)).toThrow(message);
});

test.each([
  ["openai:gpt-5-mini", 272_000],
  ["openai:ft:gpt-4o:acme::1", 128_000],
  ["anthropic:claude-sonnet-5", 200_000],
  ["google:gemini-3-flash-preview", 1_000_000],
  [{ name: "llama3:8b", url: "http://127.0.0.1/v1" }, undefined],
])("%j has a context window of %s, unless one is given", (option, contextWindow) => {
  expect(resolveModel(option).contextWindow).toBe(contextWindow);
  expect(resolveModel(option, { contextWindow: 9000 }).contextWindow).toBe(9000);
});

test.each([undefined, "local", "local:C:\\My models\\a.gguf"])("%j is a local model", (option) => {
  expect(resolveModel(option).id).toMatch(/^local:/);
});

test("a Model keeps its methods when it is given a context window", async () => {
  class Own {
    id = "own";
    #reply = { parts: [], finish: "stop" };
    async generate() {
      return this.#reply;
    }
  }
  const model = resolveModel(new Own(), { contextWindow: 9000 });
  expect(model).toMatchObject({ id: "own", contextWindow: 9000 });
  expect(await model.generate(request())).toEqual({ parts: [], finish: "stop" });
});

test("an AI SDK model's own tool calls and unknown parts are passed over", async () => {
  const chunks = [
    { type: "custom", kind: "acme.note" },
    { type: "tool-call", toolCallId: "1", toolName: "search", input: "{}", providerExecuted: true },
    { type: "tool-call", toolCallId: "2", toolName: "add", input: '{"a":1}' },
    { type: "finish", finishReason: { unified: "tool-calls" } },
  ];
  const doStream = async () => ({ stream: simulateReadableStream({ chunks }) });
  expect(await resolveModel(aiSdkModel({ doStream })).generate(request())).toEqual({
    parts: [{ type: "call", name: "add", arguments: '{"a":1}' }],
    finish: "stop",
  });
});

test("a stop ends the request of a model that ignores its signal", async () => {
  const stop = new AbortController();
  const model = resolveModel(aiSdkModel({ doStream: () => new Promise(() => stop.abort("stop")) }));
  await expect(model.generate(request(stop.signal))).rejects.toBe("stop");
});
