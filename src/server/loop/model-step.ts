import { contextHash, sha256 } from "../base/hash.js";
import { countTokens, shortenWindow, toMessages } from "../context/history.js";
import { pageUpdate } from "../context/preface.js";
import { simplifiedPrompt } from "../context/simplified-prompt.js";
import type { Toolset } from "../context/toolset.js";
import type { Services } from "../engine/services.js";
import type { ModelError, ModelReply, Prompt, Usage } from "../models/model.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { resolveCalls } from "../tools/resolve-calls.js";
import { prepareStep, recordStep } from "../turn/transitions.js";
import { askModel, forUsers, turnFailure } from "./ask-model.js";
import type { LeasedTurn } from "./leased-turn.js";
import { holdServerCalls } from "./server-calls.js";

/** For a model that doesn't state its window. If that is too much, its refusal shortens the history. */
const DEFAULT_CONTEXT_WINDOW = 128_000;

const MOST_OVERFLOWS = 6;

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
    const context = now.context === told.context ? undefined : page.context;
    const { instructions, ignorePersona } = services;
    const options = { instructions, ignorePersona, text: run.turn.text };
    const note = services.throttle
      .meter(run.turn.account)
      .measure(() => pageUpdate(before, offer, context, options));
    await run.write((turn) => prepareStep(turn, { told: now, window: turn.window }, note));
  }

  const { reply, usage, prefix } = await askWithHistory(run, toolset, offer, services);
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

async function askWithHistory(
  run: LeasedTurn,
  { system, tools, hash, tokens }: Toolset,
  offer: JoinedCatalog,
  services: Services,
): Promise<{ reply: ModelReply; usage: Usage; prefix: string }> {
  const { model, limits, store } = services;
  const contextWindow = services.contextWindow ?? model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const maxOutputTokens = Math.min(limits.outputTokens, Math.ceil(contextWindow / 4));
  let budget = Math.max(contextWindow - maxOutputTokens - tokens, contextWindow / 8);
  const { conversationId, position, window: inherited } = run.turn;
  const loaded =
    inherited.first < position
      ? await store.listTurns(conversationId, inherited.first, position)
      : [];

  for (let overflows = 0, overflow: ModelError | undefined; ; ) {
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

    const simplified = (): Prompt => simplifiedPrompt(offer, turn.text, messages, services);
    const request = { system, tools, simplified, messages, maxOutputTokens };
    const question = { request, inputTokens: tokens + size, isStreamed: true };
    const answer = await askModel(question, run, services);
    if (!("overflow" in answer)) return { ...answer, prefix };
    if (overflows++ >= MOST_OVERFLOWS) throw forUsers(answer.overflow);
    overflow = answer.overflow;
    budget = size * 0.75;
  }
}
