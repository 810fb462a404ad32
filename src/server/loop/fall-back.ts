// With a list of models: which one takes a step, and when the next gets its turn.
import { AgentError } from "../../protocol/errors.js";
import type { Model } from "../models/model.js";
import { discardDraft } from "./ask-model.js";
import type { LoopDependencies } from "./dependencies.js";
import type { LeasedTurn } from "./leased-turn.js";

const MAY_PASS = ["model_rate_limited", "model_unavailable", "model_empty_answer"];

/** A provider's content filter is missing on purpose: that is a decision, and no failure. */
const ANOTHER_MAY_DO = [
  ...MAY_PASS,
  "model_timeout",
  "model_output_limit",
  "model_unauthorized",
  "model_rejected",
  "model_not_configured",
  "model_would_act",
  "context_overflow",
];

/** A model that kept a user waiting this long before it failed is asked last for a while. */
const SLOW_FAILURE_MS = 10_000;
const REST_MS = 60_000;

// This only spares users that wait in each step. A server that has lost it finds out again.
const restsUntil = new WeakMap<Model, number>();

function isForNextModel(error: unknown): error is AgentError {
  return error instanceof AgentError && ANOTHER_MAY_DO.includes(error.code);
}

/** For a try with one of the user's models. */
export interface OneModelDependencies extends LoopDependencies {
  /** The model's place in the list, from 0. */
  place: number;
  /** Whether another model is asked if this one fails. */
  hasFallback: boolean;
}

/**
 * Runs `ask` with each model until one answers. A model with another after it gets one try, since
 * nobody should wait for retries while another could answer. Its retries come once all have failed.
 */
export async function withFallbacks<Answer>(
  leased: LeasedTurn,
  dependencies: LoopDependencies,
  ask: (dependencies: OneModelDependencies) => Promise<Answer>,
): Promise<Answer> {
  const { limits, fallbacks } = dependencies;
  const models = [dependencies.model, ...fallbacks];
  const isResting = (model: Model): boolean => (restsUntil.get(model) ?? 0) > performance.now();
  const inOrder = models.toSorted((a, b) => Number(isResting(a)) - Number(isResting(b)));
  const queue = inOrder.map((model, index) => {
    const hasFallback = index < models.length - 1;
    return { model, hasFallback, modelRetries: hasFallback ? 0 : limits.modelRetries };
  });

  const failures: AgentError[] = [];
  // The queue grows meanwhile, as a model whose failure may pass goes to its end.
  for (const { model, hasFallback, modelRetries } of queue) {
    if (failures.length > 0) await discardDraft(leased);
    const start = performance.now();
    try {
      const own = { model, hasFallback, place: models.indexOf(model) };
      return await ask({ ...dependencies, ...own, limits: { ...limits, modelRetries } });
    } catch (error) {
      if (!isForNextModel(error)) throw error;
      failures.push(error);
      const wasSlow = performance.now() - start > SLOW_FAILURE_MS;
      if (wasSlow) restsUntil.set(model, performance.now() + REST_MS);
      else if (hasFallback && MAY_PASS.includes(error.code) && limits.modelRetries > 0)
        queue.push({ model, hasFallback: false, modelRetries: limits.modelRetries - 1 });
    }
  }
  // A refusal keeps the message out of later requests, which is wrong if some model was only away.
  throw failures.find(({ code }) => MAY_PASS.includes(code)) ?? failures[0];
}
