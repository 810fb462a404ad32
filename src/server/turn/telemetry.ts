import {
  type Attributes,
  context,
  createContextKey,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { hasEnded } from "../../protocol/wire.js";
import type { Logger } from "../base/logger.js";
import type { ModelError, ModelReply, Usage } from "../models/model.js";
import { modelAttributes } from "./model-attributes.js";
import type { Turn } from "./turn.js";

/** Carries the conversation's id from `traceRun` to the spans of the model's requests. */
const CONVERSATION_ID = createContextKey("pagehand conversation id");

const tracer = (): ReturnType<typeof trace.getTracer> => trace.getTracer("pagehand");

/** A turn outlives requests and processes, so it stores the id of its first span for the later ones. */
export function startTrace({
  id,
  conversationId,
}: Pick<Turn, "id" | "conversationId">): Turn["trace"] {
  const span = tracer().startSpan("start_turn", { attributes: turnAttributes(id, conversationId) });
  const { traceId, spanId, traceFlags } = span.spanContext();
  const recording = span.isRecording();
  span.end();
  return recording ? { traceId, spanId, traceFlags } : undefined;
}

function turnAttributes(id: string, conversationId: string): Record<string, string> {
  return { "pagehand.turn.id": id, "gen_ai.conversation.id": conversationId };
}

function within(turn: Turn): ReturnType<typeof context.active> {
  return turn.trace ? trace.setSpanContext(context.active(), turn.trace) : context.active();
}

export function traceRun(turn: Turn, run: () => Promise<void>): Promise<void> {
  return context.with(within(turn).setValue(CONVERSATION_ID, turn.conversationId), run);
}

export function traceModel(
  modelId: string,
  generate: () => Promise<ModelReply>,
): Promise<ModelReply> {
  const attributes = {
    ...modelAttributes(modelId),
    "gen_ai.operation.name": "chat",
    "gen_ai.request.stream": true,
    "gen_ai.conversation.id": context.active().getValue(CONVERSATION_ID) as string | undefined,
  };
  return tracer().startActiveSpan(
    `chat ${attributes["gen_ai.request.model"]}`,
    { kind: SpanKind.CLIENT, attributes },
    async (span) => {
      try {
        const reply = await generate();
        span.setAttributes({
          "gen_ai.response.finish_reasons": [reply.finish],
          ...usageAttributes(reply.usage),
        });
        return reply;
      } catch (error) {
        markFailed(span, String((error as ModelError | undefined)?.code ?? "error"));
        throw error;
      } finally {
        span.end();
      }
    },
  );
}

function usageAttributes(usage: Usage | undefined): Attributes {
  return {
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cachedInputTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
  };
}

function markFailed(span: Span, code: string): void {
  span.setAttribute("error.type", code).setStatus({ code: SpanStatusCode.ERROR });
}

/** Logs and traces what a stored transition finished: calls, and the turn itself. */
export function reportChange(before: Turn | undefined, turn: Turn, logger: Logger): void {
  if (turn.trace) traceCalls(before, turn);
  if (!hasEnded(turn.status) || hasEnded(before?.status ?? "")) return;

  const { id, conversationId, status, usage, error, createdAt, regeneration } = turn;
  // The turn's ending has been reported, and its tokens and time mustn't be counted twice.
  if (regeneration) {
    const code = regeneration.error?.code;
    logger.info({ turnId: id, conversationId, code }, "regeneration ended");
    return;
  }
  const [owner, steps, ms] = [turn.owner.slice(0, 16), turn.steps.length, Date.now() - createdAt];
  logger.info(
    { turnId: id, conversationId, owner, status, code: error?.code, steps, ms, ...usage },
    "turn ended",
  );
  if (!turn.trace) return;
  const attributes = {
    ...turnAttributes(id, conversationId),
    "gen_ai.operation.name": "invoke_agent",
    ...usageAttributes(usage),
    "pagehand.turn.status": status,
  };
  const span = tracer().startSpan(
    "invoke_agent",
    { startTime: new Date(createdAt), attributes },
    within(turn),
  );
  if (error) markFailed(span, error.code);
  span.end();
}

function traceCalls(before: Turn | undefined, turn: Turn): void {
  const known = new Set(
    before?.steps.flatMap(({ calls }) => calls.filter((call) => call.outcome).map(({ id }) => id)),
  );
  for (const { calls, at } of turn.steps) {
    for (const { id, name, runsOn, outcome } of calls) {
      if (!outcome || known.has(id)) continue;
      // The name of a function that doesn't exist is the model's own text.
      const tool = outcome.code === "unknown_function" ? "unknown" : name;
      const attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": tool,
        "gen_ai.tool.call.id": id,
        // The conventions' words for a tool that the client runs, and one that the agent runs.
        "gen_ai.tool.type": runsOn === "page" ? "function" : "extension",
        "pagehand.call.runs_on": runsOn,
        "pagehand.call.status": outcome.status,
      };
      const span = tracer().startSpan(
        `execute_tool ${tool}`,
        { startTime: new Date(at), attributes },
        within(turn),
      );
      if (outcome.status === "error") markFailed(span, outcome.code ?? "error");
      span.end();
    }
  }
}
