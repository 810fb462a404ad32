// The tokens that a turn has taken, in all and by model.
import type { Usage } from "../models/model.js";

/** What one request took. `model` is the id of the model that answered it. */
export interface Spending extends Usage {
  model?: string;
}

export interface ModelUsage extends Required<Usage> {
  /** Empty for the tokens whose model wasn't recorded. */
  model: string;
}

interface Spender {
  usage: Required<Usage>;
  usageByModel?: Record<string, Required<Usage>>;
}

const NOTHING = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };

function add(total: Required<Usage>, usage: Usage): Required<Usage> {
  return {
    inputTokens: total.inputTokens + usage.inputTokens,
    cachedInputTokens: total.cachedInputTokens + (usage.cachedInputTokens ?? 0),
    outputTokens: total.outputTokens + usage.outputTokens,
  };
}

/** Adds a request's tokens to a turn. */
export function spend<Turn extends Spender>(turn: Turn, spending: Spending): Turn {
  const { model } = spending;
  const usage = add(turn.usage, spending);
  if (model === undefined) return { ...turn, usage };
  const own = add(turn.usageByModel?.[model] ?? NOTHING, spending);
  return { ...turn, usage, usageByModel: { ...turn.usageByModel, [model]: own } };
}

/** These add up to the turn's `usage`. */
export function tokensByModel({ usage, usageByModel = {} }: Spender): ModelUsage[] {
  const named = Object.entries(usageByModel).map(([model, tokens]) => ({ model, ...tokens }));
  const recorded = named.reduce(add, NOTHING);
  const rest = {
    model: "",
    inputTokens: usage.inputTokens - recorded.inputTokens,
    cachedInputTokens: usage.cachedInputTokens - recorded.cachedInputTokens,
    outputTokens: usage.outputTokens - recorded.outputTokens,
  };
  return rest.inputTokens + rest.outputTokens > 0 ? [...named, rest] : named;
}
