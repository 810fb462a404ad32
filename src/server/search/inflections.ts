// A description such as "Rechnung stornieren" is too short to tell its language by, and one catalog
// may mix several. So no document is stemmed as German, French, Spanish or Portuguese. A query's
// word is matched with the index's words instead, in each language that the query may be in.
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { ARABIC, CYRILLIC, stemOf, withoutAccents } from "./stems.js";
import type { LatinLanguage } from "./stop-words.js";

type Stemmer = (word: string) => string;

const STEMMERS = new Map<LatinLanguage, Stemmer>([
  ["de", german],
  ["fr", french],
  ["es", spanish],
  // Snowball misses the plural of "cartão".
  ["pt", (word) => portuguese(word.replace(/(ões|oes)$/, "ão"))],
]);

export const STEMMED_LANGUAGES: LatinLanguage[] = [...STEMMERS.keys()];

const LATIN = /^\p{sc=Latn}/u;
const START_LETTERS = 3;
const LONGEST_ENDING = 6;
/** Stemming is slow, and a large index has many words that start alike. */
const MAX_CANDIDATES = 40;

/** Finds the other forms of a word that an index has. */
export class Inflections {
  readonly #byStart = new Map<string, { word: string; plain: string }[]>();

  /** Takes each word once. */
  add(word: string): void {
    const plain = plainForm(word);
    if (plain.length < START_LETTERS) return;
    const start = plain.slice(0, START_LETTERS);
    const alike = this.#byStart.get(start) ?? [];
    alike.push({ word, plain });
    this.#byStart.set(start, alike);
  }

  formsOf(word: string, languages: LatinLanguage[]): string[] {
    const stemmers = LATIN.test(word)
      ? languages.flatMap((language) => STEMMERS.get(language) ?? [])
      : [stemOf];
    if (stemmers.length === 0) return [];
    const plain = plainForm(word);
    const byDistance = Array.from({ length: LONGEST_ENDING + 1 }, (): string[] => []);
    for (const other of this.#byStart.get(plain.slice(0, START_LETTERS)) ?? [])
      byDistance[endingsLength(plain, other.plain)]?.push(other.word);
    const candidates = byDistance.flat().slice(0, MAX_CANDIDATES);
    return stemmers.flatMap((stem) => {
      const own = stemsOf(word, stem);
      const isForm = (other: string): boolean =>
        stemsOf(other, stem).some((a) => own.some((b) => isSameStem(a, b)));
      return candidates.filter(isForm);
    });
  }
}

/** Empty for a script that has no stemmer. */
function plainForm(word: string): string {
  if (LATIN.test(word)) return withoutAccents(word);
  return CYRILLIC.test(word) || ARABIC.test(word) ? stemOf(word) : "";
}

/** The longer of what is left of two words after their common start. */
function endingsLength(a: string, b: string): number {
  let common = 0;
  while (common < a.length && a[common] === b[common]) common++;
  return Math.max(a.length, b.length) - common;
}

/** People leave accents out, and a stemmer then cuts a word elsewhere. */
function stemsOf(word: string, stem: Stemmer): string[] {
  return Array.from(new Set([word, withoutAccents(word)]), (form) => withoutAccents(stem(form)));
}

/**
 * A description says "storniert" or "отменяет" where a user says "stornieren" or "отменить", and
 * Snowball leaves a bit of the first. The longer a stem, the more of an ending may follow it.
 */
function isSameStem(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  const slack = Math.min(3, Math.max(0, short.length - 3));
  return long.startsWith(short) && long.length - short.length <= slack;
}
