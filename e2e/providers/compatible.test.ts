import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { resolveModel } from "../../src/server/models/resolve-model.js";
import { listen } from "../support/listen.js";
import { ask, continueWith } from "./ask.js";
import { compatible, startProvider } from "./providers.js";
import { chunk } from "./servers/chat-completions.js";

async function start(script, name?, settings = {}) {
  const { vendor, option } = await startProvider(compatible(name), script);
  return { vendor, option, model: resolveModel({ ...option, ...settings }) };
}

async function answering(listener) {
  const { url, close } = await listen(listener);
  onTestFinished(close);
  return resolveModel({ name: "qwen3", url });
}

const piece = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
const _ = undefined;
const TWO = ['add {"a":1}', 'add {"a":2}'];

test.each([
  [
    "interleaved",
    [
      piece(0, "x", "add", '{"a"'),
      piece(1, "y", "add", '{"a"'),
      piece(0, _, _, ":1}"),
      piece(1, _, _, ":2}"),
    ],
    TWO,
  ],
  [
    "interleaved at one index",
    [
      piece(0, "x", "add", '{"a"'),
      piece(0, "y", "add", '{"a"'),
      piece(0, "x", _, ":1}"),
      piece(0, "y", _, ":2}"),
    ],
    TWO,
  ],
  ["with one id for both", [piece(0, "x", "add", '{"a":1}'), piece(1, "x", "add", '{"a":2}')], TWO],
  [
    "with one id and one index",
    [piece(0, "x", "add", '{"a":1}'), piece(0, "x", "add", '{"a":2}')],
    TWO,
  ],
  [
    "with no id or index",
    [
      piece(_, _, "add", ""),
      piece(_, _, _, '{"a":1}'),
      piece(_, "", "add", ""),
      piece(null, null, "", '{"a":2}'),
    ],
    TWO,
  ],
  ["with arguments as objects", [piece(0, _, "add", { a: 1 }), piece(0, _, "add", { a: 2 })], TWO],
  ["with no arguments, id or index", [piece(_, _, "add"), piece(_, _, "add")], ["add ", "add "]],
  [
    "with the name in every fragment",
    [
      piece(0, _, "add", ""),
      piece(0, _, "add", '{"a":{}'),
      piece(0, _, "add", "}"),
      piece(0, _, "add", ""),
    ],
    ['add {"a":{}}'],
  ],
  [
    "with a new id in every fragment",
    [piece(0, "x", "add", '{"a"'), piece(0, "y", _, ":1}")],
    ['add {"a":1}'],
  ],
  [
    "with a new index in every fragment",
    [piece(0, "x", "add", '{"a"'), piece(1, _, _, ":1}")],
    ['add {"a":1}'],
  ],
  ["with the name last", [piece(0, "x", _, '{"a":1}'), piece(0, _, "add")], ['add {"a":1}']],
])("assembles calls that are streamed %s", async (_title, pieces, expected) => {
  const events = [...pieces.map((call) => chunk({ tool_calls: [call] })), chunk({}, "stop")];
  const { parts } = await ask((await start([{ events }])).model);
  expect(parts.map((part) => `${part.name} ${part.arguments}`)).toEqual(expected);
});

test("sends nothing from the OPENAI_ variables to another server", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) {
    vi.stubEnv(`OPENAI_${name}`, "meant-for-openai");
  }
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-gateway-key: meant-for-openai");
  const { vendor } = await start([{ text: "Wrong server." }]);
  vi.stubEnv("OPENAI_BASE_URL", `${vendor.url}/v1`);
  let headers = {};
  const model = await answering((request, response) => {
    headers = request.headers;
    response.end(`data: ${JSON.stringify(chunk({ content: "Hi." }, "stop"))}\r\n\r\n`);
  });
  expect((await ask(model)).parts).toEqual([{ type: "text", text: "Hi." }]);
  expect(headers).not.toHaveProperty("authorization");
  expect(JSON.stringify(headers)).not.toContain("meant-for-openai");
});

test.each([
  ["qwen3", {}, { max_tokens: 1000 }],
  ["gpt-5-mini", {}, { max_completion_tokens: 1000 }],
  ["qwen3", { max_tokens: 50, temperature: 0 }, { max_tokens: 50, temperature: 0 }],
])("limits the output of %s with the options %j", async (name, providerOptions, expected) => {
  const { model, vendor } = await start([{ text: "Hi." }], name, { providerOptions });
  await ask(model, { tools: [] });
  expect(vendor.requests[0].body).toMatchObject(expected);
});

test("keeps the query of the URL, and allows a closing slash", async () => {
  const { option, vendor } = await start([{ text: "Hi." }]);
  await ask(resolveModel({ ...option, url: `${option.url}/?api-version=2` }));
  expect(vendor.requests[0].url).toBe("/v1/chat/completions?api-version=2");
});

test("returns signed reasoning details whole, unless they are stale or another model's", async () => {
  const detail = (fields) =>
    chunk({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const events = [
    detail({ text: "Pl" }),
    detail({ text: "an." }),
    detail({ signature: "s1" }),
    chunk({ tool_calls: [piece(0, "x", "add", "{}")] }, "tool_calls"),
  ];
  const { model, vendor, option } = await start([{ events }]);
  const reply = await ask(model);
  await ask(model, { messages: continueWith(reply) });
  await ask(model, { messages: continueWith(reply, true) });
  await ask(resolveModel({ ...option, name: "other" }), { messages: continueWith(reply) });
  expect(vendor.requests.slice(1).map(({ body }) => body.messages[2].reasoning_details)).toEqual([
    [{ type: "reasoning.text", index: 0, text: "Plan.", signature: "s1" }],
    undefined,
    undefined,
  ]);
});

test.each([
  [
    400,
    { object: "error", message: "This model's maximum context length is 4096 tokens." },
    { code: "context_overflow", contextWindow: 4096 },
  ],
  [500, "the input length exceeds the context length", { code: "context_overflow" }],
  [
    429,
    [{ error: { code: 429, details: [{ retryDelay: "12.5s" }] } }],
    { code: "rate_limited", retryAfterMs: 12_500 },
  ],
  [402, { error: { message: "Insufficient Balance" } }, { code: "rejected" }],
  [403, { error: { message: "Key limit exceeded" } }, { code: "unauthorized" }],
  [400, { error: { message: "x/y is not a valid model ID" } }, { code: "not_configured" }],
  [400, { error: { code: "content_filter", param: "prompt" } }, { code: "filtered" }],
  [
    429,
    { error: { message: "Rate limit reached on tokens per min (TPM): Limit 6000, Used 5034" } },
    { code: "rate_limited" },
  ],
  [
    400,
    { error: { message: "Bad input: This model's maximum context length is 5 tokens" } },
    { code: "context_overflow", contextWindow: undefined },
  ],
  [502, "<html>Bad Gateway</html>", { code: "unavailable" }],
  [
    200,
    "<html>Welcome</html>",
    { code: "rejected", message: expect.stringContaining("Check its path") },
  ],
])("classifies a %i with the body %j", async (status, body, expected) => {
  const model = await answering((_request, response) => {
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/html" : "application/json" });
    response.end(isText ? body : JSON.stringify(body));
  });
  await expect(ask(model)).rejects.toMatchObject(expected);
});

test("follows a redirect with the whole request, and keeps the key from another origin", async () => {
  let received = {};
  const moved = await listen(async (request, response) => {
    received = { headers: request.headers, body: await json(request) };
    response.end(`data: ${JSON.stringify(chunk({ content: "Hi." }, "stop"))}\n\n`);
  });
  onTestFinished(moved.close);
  let key = "";
  const old = await listen(async (request, response) => {
    key = request.headers.authorization;
    await json(request);
    response.writeHead(308, { location: moved.url + request.url }).end();
  });
  onTestFinished(old.close);

  const system = "Be brief. ".repeat(1_200_000);
  const reply = await ask(resolveModel({ name: "qwen3", url: old.url, key: "k" }), { system });
  expect(reply.parts).toEqual([{ type: "text", text: "Hi." }]);
  expect(key).toBe("Bearer k");
  expect(received.headers).not.toHaveProperty("authorization");
  expect(received.body.messages[0].content).toHaveLength(system.length);
});
