// How many tokens a request to the model may have, and how many of those may be output. Most servers
// don't publish their limits, so we learn them from refusals.

import { LRUCache } from "lru-cache";
import type { Limits } from "../base/limits.js";
import type { Model, ModelError } from "../models/model.js";
import type { Question } from "./try-model.js";

/** For a model that doesn't state its window. If that is too much, it will refuse and we adapt. */
const DEFAULT_CONTEXT_WINDOW = 128_000;

/** The most of the window that output may take. */
const OUTPUT_SHARE = 1 / 4;

/** The output limit is never lowered past this. Less would cut nearly every answer. */
const FEWEST_OUTPUT_TOKENS = 256;

/** Limits rise, as when the owner buys a larger plan. */
const REMEMBER_MS = 3_600_000;

interface ModelSetup {
  model: Model;
  limits: Pick<Limits, "reasoningTokens">;
}

type LearnedLimit = "contextWindow" | "outputTokens";

// These only spare a refused request in each step. A server that has lost them finds out again.
const learnedLimits = new WeakMap<Model, LRUCache<LearnedLimit, number>>();
const seenReasoning = new WeakSet<Model>();

function rememberLimit(model: Model, name: LearnedLimit, tokens: number): void {
  const limits = learnedLimits.get(model) ?? new LRUCache({ max: 2, ttl: REMEMBER_MS });
  limits.set(name, tokens);
  learnedLimits.set(model, limits);
}

export function rememberReasoning(model: Model): void {
  seenReasoning.add(model);
}

function learned(model: Model, name: LearnedLimit): number {
  return learnedLimits.get(model)?.get(name) ?? Number.POSITIVE_INFINITY;
}

/** The most tokens that a request and its answer may have together. */
export function contextWindowOf({ model }: ModelSetup): number {
  const assumed = model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  return Math.min(assumed, learned(model, "contextWindow"));
}

/** Chooses `maxOutputTokens` for each try at one question. */
export class OutputLimit {
  readonly #question: Question;
  readonly #setup: ModelSetup;
  /** What the latest try was given. */
  #sent = 0;
  /** Lowered by this question's refusals. */
  #ceiling = Number.POSITIVE_INFINITY;
  /** Whether a refusal was of the output limit alone, and so will hold for other questions too. */
  #isModelsOwn = false;

  constructor(question: Question, setup: ModelSetup) {
    this.#question = question;
    this.#setup = setup;
  }

  /** The limit for the next try. */
  next(): number {
    this.#sent = this.#choose();
    return this.#sent;
  }

  /** Notes that the provider took the latest try. */
  accept(): void {
    if (this.#isModelsOwn) rememberLimit(this.#setup.model, "outputTokens", this.#sent);
  }

  /** Learns from a failure. Returns whether a try with a lower limit may now succeed. */
  lowerAfter(error: ModelError): boolean {
    const half = Math.floor(this.#sent / 2);
    if (error.code === "output_limit") {
      this.#isModelsOwn = true;
      return this.#lowerTo(half);
    }
    if (error.code !== "context_overflow") return false;

    const { contextWindow, countsOutput } = error;
    if (contextWindow) rememberLimit(this.#setup.model, "contextWindow", contextWindow);
    if (!countsOutput) return false;

    // Where there is a history, it gives way before the output loses its share of the window.
    const { request, inputTokens } = this.#question;
    const hasHistory = request.messages.length > 1;
    if (contextWindow && hasHistory && inputTokens > contextWindow * (1 - OUTPUT_SHARE))
      return false;
    if (this.#choose() < this.#sent) return true;
    const isWithinShare = this.#sent <= (inputTokens + this.#sent) * OUTPUT_SHARE;
    return hasHistory && isWithinShare ? false : this.#lowerTo(half);
  }

  #lowerTo(tokens: number): boolean {
    if (tokens < FEWEST_OUTPUT_TOKENS) return false;
    this.#ceiling = tokens;
    return true;
  }

  #choose(): number {
    const { model, limits } = this.#setup;
    const { request, inputTokens } = this.#question;
    const window = contextWindowOf(this.#setup);
    // Vendors count reasoning as output.
    const reasons = model.reasons || seenReasoning.has(model);
    return Math.min(
      request.maxOutputTokens + (reasons ? limits.reasoningTokens : 0),
      Math.ceil(window * OUTPUT_SHARE),
      Math.max(window - inputTokens, FEWEST_OUTPUT_TOKENS),
      learned(model, "outputTokens"),
      this.#ceiling,
    );
  }
}
