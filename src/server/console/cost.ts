import type { ModelTokens } from "../../protocol/console.js";
import type { ConsoleOptions, Price } from "./options.js";

export type Prices = ConsoleOptions["prices"];

const ANY_MODEL = "*";

/** Adds a cost to each model that has a price, and their sum to the whole. */
export function withCost<Figures extends { models: ModelTokens[] }>(
  figures: Figures,
  prices: Prices,
): Figures & { cost?: number } {
  if (!prices) return figures;
  const models = figures.models.map((tokens) => {
    const price = prices[Object.hasOwn(prices, tokens.model) ? tokens.model : ANY_MODEL];
    return { ...tokens, cost: price && costOf(tokens, price) };
  });
  const costs = models.flatMap(({ cost }) => cost ?? []);
  const isUnknown = models.length > 0 && costs.length === 0;
  const cost = isUnknown ? undefined : rounded(costs.reduce((sum, each) => sum + each, 0));
  return { ...figures, models, cost };
}

function costOf(tokens: ModelTokens, { input, cachedInput = input, output }: Price): number {
  const cached = Math.min(tokens.cachedInputTokens, tokens.inputTokens);
  const inputCost = (tokens.inputTokens - cached) * input + cached * cachedInput;
  return rounded((inputCost + tokens.outputTokens * output) / 1_000_000);
}

/** Drops the noise of binary fractions, which would show in JSON and CSV. */
function rounded(amount: number): number {
  return Number(amount.toPrecision(12));
}
