import { LRUCache } from "lru-cache";
import { estimateTokens } from "../../base/estimate-tokens.js";
import { sha256 } from "../base/hash.js";

/** A shorter text is estimated as quickly as it is hashed. */
const LONG_CHARACTERS = 500;

/** By hash, so that nobody's words stay in memory. */
const estimates = new LRUCache<string, number>({ max: 10_000 });

/** `estimateTokens` for the texts of a history, which every step measures again. */
export function tokensIn(text: string): number {
  if (text.length < LONG_CHARACTERS) return estimateTokens(text);
  const hash = sha256(text);
  const tokens = estimates.get(hash) ?? estimateTokens(text);
  estimates.set(hash, tokens);
  return tokens;
}
