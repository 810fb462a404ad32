import { estimateTokens } from "../../base/text.js";
import { childController, pause, unlessAborted } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";
import { contextHash, sha256 } from "../base/hash.js";
import { countTokens, shortenWindow, toMessages } from "../context/history.js";
import { pageUpdate } from "../context/prompt.js";
import { simplifiedPrompt } from "../context/simplified-prompt.js";
import type { Toolset } from "../context/toolset.js";
import type { Services } from "../engine/services.js";
import {
  ModelError,
  type ModelErrorCode,
  type ModelReply,
  type ModelRequest,
  type Prompt,
  type Usage,
} from "../models/model.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { resolveCalls } from "../tools/resolve-calls.js";
import { traceModel } from "../turn/telemetry.js";
import { prepareStep, recordStep, retryStep } from "../turn/transitions.js";
import type { LeasedTurn } from "./leased-turn.js";
import { holdServerCalls } from "./server-calls.js";

/** For a model that doesn't state its window. If that is too much, its refusal shortens the history. */
const DEFAULT_CONTEXT_WINDOW = 128_000;

const MOST_OVERFLOWS = 6;

/** Nobody waits longer than this for a chat's answer. */
const LONGEST_RETRY_MS = 60_000;

/** All that a user learns of a failure. What the vendor said stays in the log. */
const FOR_USERS: Record<Exclude<ModelErrorCode, "not_configured">, string> = {
  rate_limited: "The model is too busy right now. Please try again in a moment.",
  unavailable: "The model can't be reached right now. Please try again in a moment.",
  context_overflow: "This is too long for the model. Try a shorter message.",
  unauthorized:
    "The model's provider refused this server's API key. The app's owner needs to check it.",
  rejected: "The model's provider refused the request. The server's log has its status and code.",
};

export function turnFailure(code: string, message: string): AgentError {
  return new AgentError({ type: "model_error", code, message });
}

/** Asks the model once, with retries, and records its answer and its calls. */
export async function runModelStep(run: LeasedTurn, services: Services): Promise<void> {
  const { catalogs, limits } = services;
  const { setup, page, told, steps } = run.turn;
  if (steps.length >= limits.steps) {
    throw turnFailure(
      "step_limit",
      `The assistant stopped after ${limits.steps} steps without an answer. Ask it to continue, or try a smaller request.`,
    );
  }
  const toolset = await catalogs.toolset(setup.page, setup.server);
  const offer = await catalogs.offer(page.catalog, setup.server);

  // Before the first step there is no result to carry a note, so changes wait for the second.
  if (steps.length > 0) {
    const now = { catalog: page.catalog, context: contextHash(page.context) };
    const before = await catalogs.offer(told.catalog, setup.server);
    const note = pageUpdate(before, offer, now.context === told.context ? undefined : page.context);
    await run.write((turn) => prepareStep(turn, { told: now, window: turn.window }, note));
  }

  const { reply, usage, prefix } = await askModel(run, toolset, offer, services);
  if (reply.finish === "filtered")
    throw turnFailure("model_filtered", "The model's provider withheld the answer.");
  const resolved = services.throttle
    .meter(run.turn.account)
    .measure(() => resolveCalls(reply, { turn: run.turn, toolset, offer, limits }));
  const calls = await holdServerCalls(resolved.calls, run, services);
  const step = { parts: resolved.parts, calls, prefix, at: Date.now() };
  const warnings = offer.warnings.filter(
    ({ message }) => !run.turn.warnings.some((known) => known.message === message),
  );
  if (reply.finish === "length" && calls.length === 0) {
    warnings.push({
      code: "answer_cut",
      message: "The answer was cut off at the output token limit.",
    });
  }
  await run.write((turn) => recordStep(turn, steps.length, step, usage, warnings));
}

async function askModel(
  run: LeasedTurn,
  { system, tools, hash, tokens }: Toolset,
  offer: JoinedCatalog,
  services: Services,
): Promise<{ reply: ModelReply; usage: Usage; prefix: string }> {
  const { model, limits, store, logger } = services;
  const contextWindow = services.contextWindow ?? model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const maxOutputTokens = Math.min(limits.outputTokens, Math.ceil(contextWindow / 4));
  let budget = Math.max(contextWindow - maxOutputTokens - tokens, contextWindow / 8);
  const { conversationId, position, window: inherited } = run.turn;
  const loaded =
    inherited.first < position
      ? await store.listTurns(conversationId, inherited.first, position)
      : [];

  for (let retries = 0, overflows = 0, overflow: ModelError | undefined; ; ) {
    const { turn } = run;
    const earlier = loaded.filter((other) => other.position >= turn.window.first);
    const prefix = sha256(`${model.id} ${hash} ${turn.window.epoch}`).slice(0, 16);
    const messages = toMessages([...earlier, turn], prefix);
    const size = countTokens(messages);
    const window = size > budget ? shortenWindow(earlier, turn, budget) : turn.window;
    if (window !== turn.window) {
      await run.write((latest) => prepareStep(latest, { told: latest.told, window }));
      overflow = undefined;
      continue;
    }
    if (overflow) throw forUsers(overflow);

    try {
      const simplified = (): Prompt => simplifiedPrompt(offer, turn.text, messages, services);
      const request = { system, tools, simplified, messages, maxOutputTokens };
      return { ...(await generate(request, tokens + size, run, services)), prefix };
    } catch (thrown) {
      run.signal.throwIfAborted();
      if (!(thrown instanceof ModelError)) throw thrown;
      const { code, message, retryAfterMs } = thrown;
      logger.warn(
        { turnId: turn.id, model: model.id, code, reason: message },
        "model request failed",
      );

      const waitMs = retryAfterMs ?? 500 * 2 ** retries * (0.75 + Math.random() / 2);
      const isTransient = code === "rate_limited" || code === "unavailable";
      if (code === "context_overflow" && overflows++ < MOST_OVERFLOWS) {
        overflow = thrown;
        budget = size * 0.75;
      } else if (isTransient && retries++ < limits.modelRetries && waitMs <= LONGEST_RETRY_MS) {
        await pause(waitMs, run.signal);
      } else throw forUsers(thrown);
      await run.write((latest) => retryStep(latest, turn.attempt));
    }
  }
}

function forUsers({ code, message }: ModelError): AgentError {
  const name = code === "context_overflow" ? code : `model_${code}`;
  return turnFailure(name, code === "not_configured" ? message : FOR_USERS[code]);
}

/** One request. Its tokens are charged even if it is cut short, or a stop would make them free. */
async function generate(
  request: Omit<ModelRequest, "signal" | "onText" | "onActivity">,
  inputTokens: number,
  run: LeasedTurn,
  { model, limits, quotas }: Services,
): Promise<{ reply: ModelReply; usage: Usage }> {
  const controller = childController(run.signal);
  const { signal } = controller;
  const silence = setTimeout(
    () =>
      controller.abort(
        new ModelError("unavailable", `Nothing came for ${limits.modelSilenceMs} ms.`),
      ),
    limits.modelSilenceMs,
  );
  const onActivity = (): void => void silence.refresh();
  const onText = (delta: string): void => {
    if (signal.aborted) return;
    onActivity();
    run.appendText(delta);
  };

  try {
    const reply = await traceModel(model.id, () =>
      unlessAborted(model.generate({ ...request, signal, onText, onActivity }), signal),
    );
    const usage = reply.usage ?? {
      inputTokens,
      outputTokens: estimateTokens(JSON.stringify(reply.parts)),
    };
    await quotas.charge(run.turn, usage);
    return { reply, usage };
  } catch (error) {
    if (signal.aborted || run.draft)
      await quotas.charge(run.turn, { inputTokens, outputTokens: estimateTokens(run.draft) });
    throw error;
  } finally {
    clearTimeout(silence);
    controller.release();
  }
}
