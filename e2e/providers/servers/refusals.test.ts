import { describe, expect, onTestFinished, test } from "vitest";
import { png } from "../../support/sample-files.js";
import { anthropicMessages } from "./anthropic-messages.js";
import { chatCompletions } from "./chat-completions.js";
import { CALL_SIGNATURE, gemini } from "./gemini.js";
import { openAiResponses } from "./openai-responses.js";
import { KEY, sign, startStrictServer } from "./strict-server.js";

const ID = "abcDEF123";
const schema = () => ({ type: "object", properties: { a: { type: "string" } } });
const breakpoint = { type: "text", text: "Hi", cache_control: { type: "ephemeral" } };

function anthropicRequest() {
  const body = {
    max_tokens: 100,
    tools: [{ name: "add", input_schema: schema() }],
    messages: [{ role: "user", content: [{ type: "text", text: "Hi" }] }],
  };
  const events = anthropicMessages.stream({ reasoning: "" }, body);
  const { signature } = events.find(({ delta }) => delta?.signature).delta;
  body.messages.push(
    {
      role: "assistant",
      content: [
        { type: "thinking", thinking: "", signature },
        { type: "tool_use", id: ID, name: "add", input: {} },
      ],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: ID, content: "1" }] },
  );
  return body;
}

const set =
  (fields, pick = (body) => body) =>
  (body) =>
    Object.assign(pick(body), fields);
const property = (a, pick) => (body) => Object.assign(pick(body).properties, { a });
const declaration = (body) => body.tools[0].functionDeclarations[0];
const geminiProperty = (a) => property(a, (body) => declaration(body).parameters);
const chatProperty = (a) => property(a, (body) => body.tools[0].function.parameters);

const base64 = (options) => png(options).toString("base64");
const claudeImage =
  (data, media_type = "image/png") =>
  (body) =>
    body.messages[0].content.push({ type: "image", source: { type: "base64", media_type, data } });

/** For each server: a request that it accepts, and for each rule a change that breaks it. */
const SERVERS = [
  {
    name: "OpenAI Responses",
    protocol: openAiResponses,
    path: "/v1/responses",
    request: () => ({
      store: false,
      tools: [{ type: "function", name: "add", parameters: schema() }],
      input: [
        { role: "user", content: "Hi" },
        { type: "reasoning", id: "rs_1", encrypted_content: sign("rs_1") },
        { type: "function_call", id: "fc_rs_1", call_id: ID, name: "add", arguments: "{}" },
        { type: "function_call_output", call_id: ID, output: "1" },
      ],
    }),
    faults: {
      "name does not match": set({ name: "order.create" }, (b) => b.tools[0]),
      "must be unique": (b) => b.tools.push(b.tools[0]),
      "top level": set({ anyOf: [schema()] }, (b) => b.tools[0].parameters),
      "missing properties": set({ parameters: { type: "object" } }, (b) => b.tools[0]),
      "missing items": property({ type: "array" }, (b) => b.tools[0].parameters),
      "not a 'regex'": property({ pattern: "\\p{L}" }, (b) => b.tools[0].parameters),
      "data URL": set(
        { output: [{ type: "input_image", image_url: base64() }] },
        (b) => b.input[3],
      ),
      "'filename'": set({ content: [{ type: "input_file", file_data: "" }] }, (b) => b.input[0]),
      "Duplicate item": (b) => b.input.splice(1, 0, b.input[1]),
      "No tool call found": (b) => b.input.splice(1, 2),
      "No tool output found": (b) => b.input.pop(),
      "not persisted": set({ encrypted_content: null }, (b) => b.input[1]),
      "could not be verified": set({ encrypted_content: "x" }, (b) => b.input[1]),
      "required following item": (b) => b.input.splice(2),
      "required 'reasoning' item": (b) => b.input.splice(1, 1),
    },
  },
  {
    name: "Anthropic",
    protocol: anthropicMessages,
    path: "/v1/messages",
    request: anthropicRequest,
    faults: {
      "name does not match": set({ name: "order.create" }, (b) => b.tools[0]),
      "should be 'object'": set({ input_schema: {} }, (b) => b.tools[0]),
      "top level": set({ oneOf: [schema()] }, (b) => b.tools[0].input_schema),
      "schema is invalid": property({ pattern: "\\p{L}" }, (b) => b.tools[0].input_schema),
      "max_tokens: Field required": set({ max_tokens: undefined }),
      "Invalid base64": claudeImage(`data:image/png;base64,${base64()}`),
      "provided media type": claudeImage(base64(), "image/jpeg"),
      "8000 pixels": claudeImage(base64({ width: 8_001 })),
      "maximum of 4": set({ system: Array(5).fill(breakpoint) }),
      "non-whitespace": (b) => b.messages[1].content.push({ type: "text", text: "\n" }),
      "non-empty content": (b) => b.messages.push({ role: "assistant", content: [] }),
      "immediately after": (b) => b.messages[2].content.unshift({ type: "text", text: "Hi" }),
      "Unexpected `tool_use_id`": (b) => b.messages[1].content.pop(),
      "a dictionary": set({ input: '{"a' }, (b) => b.messages[1].content[1]),
      "signature: Field required": set({ signature: undefined }, (b) => b.messages[1].content[0]),
      "different conversation": set({ text: "Hello" }, (b) => b.messages[0].content[0]),
      "Invalid `signature`": set({ description: "New." }, (b) => b.tools[0]),
      "end with a user": (b) => b.messages.push({ role: "assistant", content: [breakpoint] }),
    },
  },
  {
    name: "Gemini",
    protocol: gemini,
    path: "/v1beta/models/gemini-3-flash-preview:streamGenerateContent?alt=sse",
    request: () => ({
      tools: [{ functionDeclarations: [{ name: "add", parameters: schema() }] }],
      contents: [
        { role: "user", parts: [{ text: "Hi" }] },
        {
          role: "model",
          parts: [{ functionCall: { name: "add" }, thoughtSignature: CALL_SIGNATURE }],
        },
        {
          role: "user",
          parts: [{ functionResponse: { name: "add", response: { content: "1" } } }],
        },
      ],
    }),
    faults: {
      "name does not match": set({ name: "3d" }, declaration),
      "are exclusive": set({ parametersJsonSchema: schema() }, declaration),
      "of type OBJECT": set({ parameters: { anyOf: [schema()] } }, declaration),
      'name "const"': geminiProperty({ type: "string", const: "a" }),
      'name "exclusiveMinimum"': geminiProperty({ type: "integer", exclusiveMinimum: 0 }),
      'name "additionalProperties"': geminiProperty({ type: "object", additionalProperties: true }),
      "cannot start list": geminiProperty({ type: ["string", "null"] }),
      "must be specified": geminiProperty({}),
      "only field set": geminiProperty({ type: "object", anyOf: [schema()] }),
      "items: missing": geminiProperty({ type: "array" }),
      "only allowed for OBJECT": geminiProperty({ type: "boolean", properties: {} }),
      "not defined": geminiProperty({ type: "object", required: ["b"] }),
      "only allowed for STRING": geminiProperty({ type: "integer", enum: ["1"] }),
      "cannot be empty": geminiProperty({ type: "string", enum: [""] }),
      "'date-time' are supported": geminiProperty({ type: "string", format: "email" }),
      "must not be empty": set({ parts: [] }, (b) => b.contents[0]),
      "Unsupported MIME type": (b) =>
        b.contents[0].parts.push({ inlineData: { mimeType: "image/gif" } }),
      "after a function call turn": (b) => b.contents.splice(1, 1),
      "after a user turn": (b) => b.contents.shift(),
      "number of function response": (b) => b.contents.pop(),
      "missing a thought_signature": set(
        { thoughtSignature: undefined },
        (b) => b.contents[1].parts[0],
      ),
      Corrupted: set({ thoughtSignature: "x" }, (b) => b.contents[1].parts[0]),
    },
  },
  {
    name: "Chat Completions",
    protocol: chatCompletions,
    path: "/v1/chat/completions",
    request: () => ({
      model: "qwen3",
      max_tokens: 100,
      tools: [{ type: "function", function: { name: "add", parameters: schema() } }],
      messages: [
        { role: "user", content: "Hi" },
        { role: "assistant", tool_calls: [{ id: ID, function: { name: "add", arguments: "{}" } }] },
        { role: "tool", tool_call_id: ID, content: "1" },
      ],
    }),
    faults: {
      "too short": set({ tools: [] }),
      "name does not match": set({ name: "a".repeat(65) }, (b) => b.tools[0].function),
      "Unrecognized schema": chatProperty({ description: "Anything." }),
      "Pattern must start": chatProperty({ type: "string", pattern: "a+" }),
      "Failed to parse grammar": chatProperty({ type: "string", pattern: "^\\d+$" }),
      "parse grammar": chatProperty({ type: "string", maxLength: 65536 }),
      "'max_tokens'": set({ model: "gpt-5" }),
      "'max_completion_tokens'": set({ max_completion_tokens: 100 }),
      "must answer 'tool_calls'": (b) => b.messages.splice(1, 1),
      "a tool message for each": (b) => b.messages.pop(),
      "with role 'user'": set({ content: [{ type: "image_url" }] }, (b) => b.messages[2]),
      "must alternate": (b) => b.messages.unshift(b.messages[0]),
      "Empty assistant": (b) => b.messages.push({ role: "assistant", content: null }),
      "after role 'tool'": (b) => set({ model: "mistral-small" })(b).messages.push(b.messages[0]),
      "9 letters and digits": set({ id: "call_1" }, (b) => b.messages[1].tool_calls[0]),
      "arguments as JSON": set({ arguments: '{"a' }, (b) => b.messages[1].tool_calls[0].function),
      "Missing `reasoning_content`": set({ model: "deepseek-reasoner" }),
      "missing a thought_signature": set({ model: "gemini-3-flash-preview" }),
    },
  },
];

describe.each(SERVERS)("the strict $name server", ({ protocol, path, request, faults }) => {
  async function post(body, { key = KEY, contextSize = 10_000 } = {}) {
    const server = Object.assign(await startStrictServer(protocol), { contextSize });
    onTestFinished(server.close);
    const headers = { authorization: `Bearer ${key}`, "x-api-key": key, "x-goog-api-key": key };
    const response = await fetch(server.url + path, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    return { status: response.status, text: await response.text() };
  }

  test("answers a sound request", async () => {
    expect(await post(request())).toEqual({ status: 200, text: expect.stringContaining("Done.") });
  });

  test("refuses a wrong key and a prompt that is too long", async () => {
    expect((await post(request(), { key: "wrong" })).text).toMatch(/api.key/i);
    expect((await post(request(), { contextSize: 10 })).text).toMatch(/exceeds|too long/);
  });

  test.each(Object.entries(faults))("can refuse with: %s", async (message, breakRequest) => {
    const body = request();
    breakRequest(body);
    const { status, text } = await post(body);
    expect(status).toBe(400);
    expect(JSON.parse(text).error.message).toContain(message);
  });
});
