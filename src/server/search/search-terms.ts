import { stemmer } from "stemmer";
import { stemOf, withoutAccents } from "./stems.js";
import { isStopWord, type LatinLanguage, languagesOf } from "./stop-words.js";
import { pairs, UNSPACED, unspacedWords } from "./unspaced.js";

const WORD = /[\p{L}\p{M}]+|\p{N}+/gu;
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const MAX_WORD_LENGTH = 40;
const PLAIN_WORD = new RegExp(`^[a-z]{1,${MAX_WORD_LENGTH}}$`);
const MAX_SEGMENTED_CHARACTERS = 2_000;

export interface Reading {
  /** In lower case, and without the stop words. */
  words: string[];
  /** What the stop words show it to be written in. */
  languages: LatinLanguage[];
}

/** The words in the first `characters` of a text. */
export function readWords(text: string, characters: number, kind?: "query"): Reading {
  const normal = normalize(text, characters);
  const isShortQuery = kind === "query" && normal.length <= MAX_SEGMENTED_CHARACTERS;
  const words: string[] = [];
  const stopKeys: string[] = [];
  for (const word of normal.match(WORD) ?? []) {
    // Most words need none of the work below.
    if (PLAIN_WORD.test(word)) {
      words.push(word);
      stopKeys.push(word);
      continue;
    }
    for (const [index, run] of word.split(UNSPACED).entries()) {
      const isUnspaced = index % 2 === 1;
      if (isUnspaced && isStopWord(run, [])) continue;
      for (const part of isUnspaced ? unspacedWords(run, isShortQuery) : partsOf(run)) {
        words.push(part);
        stopKeys.push(isUnspaced ? "" : withoutAccents(part));
      }
    }
  }
  const languages = languagesOf(stopKeys);
  return {
    words: words.filter((_, index) => !isStopWord(stopKeys[index] ?? "", languages)),
    languages,
  };
}

/** What a word is indexed and looked up by: it has no accents or ending. */
export function termOf(word: string): string {
  return UNSPACED.test(word) ? word : stemOf(word) || word;
}

/** The terms for a search that must find each word as it was typed: none is left out or cut in two. */
export function everyWord(text: string, characters: number): string[] {
  const spaced = (word: string): string[] =>
    word ? [stemmer(withoutAccents(word.slice(0, MAX_WORD_LENGTH).toLowerCase()))] : [];
  return (normalize(text, characters).match(WORD) ?? []).flatMap((word) =>
    word.split(UNSPACED).flatMap((run, index) => (index % 2 === 1 ? pairs(run) : spaced(run))),
  );
}

function normalize(text: string, characters: number): string {
  // Normalizing takes time quadratic in a run of marks, and no language has one this long.
  const tame = text.slice(0, characters).replace(/[\p{M}\uff9e\uff9f]{8,}/gu, "");
  return tame.normalize("NFKC").slice(0, characters);
}

function partsOf(word: string): string[] {
  const parts = word.split(CAMEL_HUMP);
  // The whole too, so that "github" finds "GitHub".
  if (parts.length > 1) parts.push(word);
  return parts
    .map((part) => part.toLowerCase())
    .filter((part) => part !== "" && part.length <= MAX_WORD_LENGTH);
}
