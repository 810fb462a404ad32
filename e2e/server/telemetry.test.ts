import { context, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { ModelError } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { beforeEach, expect, test } from "vitest";
import { startAgent } from "./agents.js";
import { answering, connect, opening, pageWith } from "./api.js";

const exporter = new InMemorySpanExporter();
context.setGlobalContextManager(new AsyncLocalStorageContextManager());
trace.setGlobalTracerProvider(
  new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
);
beforeEach(() => exporter.reset());

function recordingLogger() {
  const lines = [];
  const log = (fields, message) => lines.push({ message, ...fields });
  return { lines, info: log, warn: log, error: log };
}

const fail = () => {
  throw new Error("PRIVATE failure");
};

/** A turn of two steps, with the word PRIVATE in all that a user, a page or the model says. */
async function privateTurn() {
  const calls = ["ping", "lookUp", "PRIVATE"].map((name) => ({
    name,
    arguments: { q: "PRIVATE" },
  }));
  const scripted = scriptedModel([{ text: "PRIVATE", calls }, "PRIVATE"]);
  const usage = { inputTokens: 100, cachedInputTokens: 40, outputTokens: 7 };
  const logger = recordingLogger();
  const agent = startAgent({
    logger,
    model: {
      id: "m",
      generate: async (request) => ({ ...(await scripted.generate(request)), usage }),
    },
    tools: [{ name: "lookUp", description: "Looks up.", handler: fail, hooks: { onError: fail } }],
    authenticate: (request) => request.headers.get("cookie") ?? fail(),
  });
  const user = connect(agent, { headers: { cookie: "PRIVATE" } });
  const start = opening("PRIVATE", { ...pageWith(), context: { PRIVATE: { data: "PRIVATE" } } });
  await user.turn(start);
  await user.turn(answering(start, "PRIVATE"));
  await user.turn('{"PRIVATE');
  await connect(agent).list();
  return { start, lines: logger.lines, spans: exporter.getFinishedSpans() };
}

test("a turn's token use is logged once, when it ends", async () => {
  const { start, lines } = await privateTurn();
  expect(lines.filter(({ message }) => message === "turn ended")).toMatchObject([
    {
      ...start.ids,
      status: "DONE",
      steps: 2,
      inputTokens: 200,
      cachedInputTokens: 80,
      outputTokens: 14,
    },
  ]);
});

test("logs and spans hold no text, argument, result, user id or cookie", async () => {
  const { lines, spans } = await privateTurn();
  expect(lines.map(({ message }) => message)).toEqual([
    "a tool's hook threw",
    "turn ended",
    expect.stringContaining("authenticate threw"),
  ]);
  const traced = spans.map(({ name, attributes, status, events }) => [
    name,
    attributes,
    status,
    events,
  ]);
  expect(JSON.stringify([lines, traced])).not.toContain("PRIVATE");
});

test("a turn's steps and calls are spans of one trace, across its requests", async () => {
  const { spans } = await privateTurn();
  expect(spans.map(({ name }) => name).sort()).toEqual([
    "chat m",
    "chat m",
    "execute_tool lookUp",
    "execute_tool ping",
    "execute_tool unknown",
    "invoke_agent",
    "start_turn",
  ]);
  const [root, ...rest] = spans;
  for (const span of rest)
    expect(span.parentSpanContext).toMatchObject({
      traceId: root.spanContext().traceId,
      spanId: root.spanContext().spanId,
    });
  const named = (wanted) => spans.find(({ name }) => name === wanted);
  expect(named("invoke_agent").attributes["gen_ai.usage.input_tokens"]).toBe(200);
  expect(named("execute_tool lookUp").status.code).toBe(SpanStatusCode.ERROR);
  expect(named("execute_tool ping").attributes["pagehand.call.runs_on"]).toBe("page");
});

test("a model's failure marks its spans, and its words don't reach the page", async () => {
  const model = scriptedModel(() => Promise.reject(new ModelError("rejected", "vendor's words")));
  const reply = await connect(startAgent({ model })).turn(opening());
  expect(reply.turn.error.code).toBe("model_rejected");
  expect(JSON.stringify(reply.events)).not.toContain("vendor's words");
  const failed = exporter
    .getFinishedSpans()
    .filter(({ status }) => status.code === SpanStatusCode.ERROR);
  expect(failed.map(({ name }) => name)).toEqual(["chat scripted", "invoke_agent"]);
});

test("an unexpected error is logged by where it was thrown, without the text that it may quote", async () => {
  const logger = recordingLogger();
  const model = scriptedModel(({ userText }) => JSON.parse(userText));
  const { turn } = await connect(startAgent({ model, logger })).turn(
    opening("PRIVATE\n    at PRIVATE"),
  );
  expect(turn.error.code).toBe("internal_error");
  expect(logger.lines[0]).toMatchObject({
    error: "SyntaxError",
    stack: expect.stringContaining("telemetry.test.ts"),
  });
  expect(JSON.stringify(logger.lines)).not.toContain("PRIVATE");
});

test.each([
  ["anthropic:claude-x", "anthropic", "claude-x"],
  ["google:gemini-x", "gcp.gemini", "gemini-x"],
  ["google.vertex.chat:gemini-x", "gcp.vertex_ai", "gemini-x"],
  ["openai.responses:gpt-x", "openai", "gpt-x"],
  ["amazon-bedrock:anthropic.claude-x-v1:0", "aws.bedrock", "anthropic.claude-x-v1:0"],
  ["compatible:qwen3:8b", "openai", "qwen3:8b"],
  ["mine", "custom", "mine"],
])("a request to %s is traced as the GenAI conventions ask", async (id, provider, name) => {
  const usage = { inputTokens: 100, cachedInputTokens: 40, outputTokens: 7 };
  const generate = async () => ({ finish: "stop", parts: [{ type: "text", text: "Hi." }], usage });
  const start = opening();
  await connect(startAgent({ model: { id, generate } })).turn(start);
  const span = exporter.getFinishedSpans().find((each) => each.name === `chat ${name}`);
  expect(span.attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": provider,
    "gen_ai.request.model": name,
    "gen_ai.conversation.id": start.conversationId,
    "gen_ai.usage.input_tokens": 100,
    "gen_ai.usage.cache_read.input_tokens": 40,
  });
});
