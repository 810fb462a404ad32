// A conversation is found by its terms: its words, and marks such as "ended as ERROR". Each is a
// short hash. So no query is ever read as syntax, both databases agree on what a word is, and the
// index, which lets go of a deleted row's keys only much later, never holds a word.
import { LRUCache } from "lru-cache";
import { sha256 } from "../../base/hash.js";
import { everyWord } from "../../search/search-terms.js";

/** Of a longer turn, only this much can be found. */
const SEARCHED_CHARACTERS = 50_000;

/** 48 bits. Among a million different words, one search in 280 million meets a wrong one. */
const HASH_DIGITS = 12;

type Mark = "tenant" | "user" | "ending" | "feedback" | "function" | "gap" | "earlier" | "window";

const hashes = new LRUCache<string, string>({
  max: 20_000,
  memoMethod: (text) => sha256(text).slice(0, HASH_DIGITS),
});

export function markTerm(mark: Mark, value: string | number): string {
  return hashes.memo(`${mark} ${value}`);
}

export function wordTerms(text: string): string[] {
  return Array.from(new Set(everyWord(text, SEARCHED_CHARACTERS)), (word) => hashes.memo(word));
}
