import type { Usage } from "../models/model.js";

/** No model takes or writes this many tokens in one request. */
const MOST_TOKENS = 20_000_000;

/**
 * What a request is charged. Servers report counts as strings, as zero or not at all, and budgets
 * must neither jam nor switch off. So `estimate` stands in for each count that can't be right.
 */
export function saneUsage(reported: Usage | undefined, estimate: () => Usage): Usage {
  const inputTokens = saneCount(reported?.inputTokens) ?? estimate().inputTokens;
  const outputTokens = saneCount(reported?.outputTokens) ?? estimate().outputTokens;
  const cached = saneCount(reported?.cachedInputTokens);
  if (cached === undefined) return { inputTokens, outputTokens };
  return { inputTokens, cachedInputTokens: Math.min(cached, inputTokens), outputTokens };
}

function saneCount(value: unknown): number | undefined {
  const count = typeof value === "string" ? Number(value) : value;
  const isSane = typeof count === "number" && count > 0 && count <= MOST_TOKENS;
  return isSane ? Math.ceil(count) : undefined;
}
