import { stemmer } from "stemmer";
import { STOP_WORDS } from "./stop-words.js";

/** Scripts that put no spaces between words, or join particles to them. */
const UNSPACED =
  /([\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]+)/u;
const WORD = /[\p{L}\p{M}]+|\p{N}+/gu;
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const MAX_WORD_LENGTH = 40;

/**
 * The terms in the first `characters` of a text, the same for a document and a query: no case,
 * accents or endings.
 */
export function searchTerms(text: string, characters: number): string[] {
  // MiniSearch scans a tree node's children one by one, which is slow with thousands of letters.
  return splitWords(text, characters, stems).map(encodeURIComponent);
}

/** The same for a search that must find each word as it was typed: none is left out or cut in two. */
export function everyWord(text: string, characters: number): string[] {
  return splitWords(text, characters, (word) =>
    word ? [stemmer(word.slice(0, MAX_WORD_LENGTH).toLowerCase())] : [],
  );
}

function splitWords(
  text: string,
  characters: number,
  toTerms: (spacedWord: string) => string[],
): string[] {
  const unaccented = text
    .slice(0, characters)
    // Normalizing takes time quadratic in a run of marks, and no language has one this long.
    .replace(/[\p{M}\uff9e\uff9f]{8,}/gu, "")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .slice(0, characters);
  return (unaccented.match(WORD) ?? []).flatMap((word) =>
    word.split(UNSPACED).flatMap((run, index) => (index % 2 === 1 ? pairs(run) : toTerms(run))),
  );
}

function stems(word: string): string[] {
  const parts = word.split(CAMEL_HUMP);
  // The whole too, so that "github" finds "GitHub".
  if (parts.length > 1) parts.push(word);
  return parts
    .map((part) => part.toLowerCase())
    .filter((part) => part !== "" && part.length <= MAX_WORD_LENGTH && !STOP_WORDS.has(part))
    .map((part) => stemmer(part));
}

/** Overlapping pairs stand in for words, with no dictionary. An ideograph is a word alone too. */
function pairs(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.flatMap((character, index) => {
    const next = characters[index + 1];
    const terms = next ? [character + next] : [];
    return /\p{sc=Han}/u.test(character) ? [character, ...terms] : terms;
  });
}
