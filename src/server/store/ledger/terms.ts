// A conversation is found by its terms: its words, and marks such as "ended as ERROR". Each is a
// short hash. So no query is ever read as syntax, both databases agree on what a word is, and the
// index, which lets go of a deleted row's keys only much later, never holds a word.
import type { TurnFilter } from "../../../protocol/console.js";
import { sha256 } from "../../base/hash.js";
import { everyWord } from "../../search/search-terms.js";

/** Of a longer turn, only this much can be found. */
export const SEARCHED_CHARACTERS = 50_000;

/** 48 bits. Among a million different words, one search in 280 million meets a wrong one. */
const HASH_DIGITS = 12;

type Mark =
  "tenant" | "user" | "ending" | "feedback" | "function" | "failure" | "gap" | "earlier" | "window";

/** Not cached: a word that is kept in memory holds on to the whole text that it was cut from. */
function toTerm(text: string): string {
  return sha256(text).slice(0, HASH_DIGITS);
}

export function markTerm(mark: Mark, value: string | number): string {
  return toTerm(`${mark} ${value}`);
}

/** Without a function's name, it is the term of any turn or call that failed with the code. */
export function failureTerm(code: string, functionName?: string): string {
  return markTerm("failure", JSON.stringify([code, functionName]));
}

/** The terms of all the filters but the words. */
export function markTermsOf(filter: TurnFilter & { tenant?: string; user?: string }): string[] {
  const marks = [
    ["tenant", filter.tenant],
    ["user", filter.user],
    ["ending", filter.ending],
    ["feedback", filter.feedback],
    ["function", filter.function],
    ["gap", filter.gapKey],
  ] as const;
  const terms = marks.flatMap(([mark, value]) =>
    value === undefined ? [] : markTerm(mark, value),
  );
  if (filter.failure !== undefined) terms.push(failureTerm(filter.failure, filter.function));
  return terms;
}

export function wordTerms(text: string): string[] {
  return Array.from(new Set(everyWord(text, SEARCHED_CHARACTERS)), toTerm);
}
