import SearchableMap from "minisearch/SearchableMap";
import { Compounds } from "./compounds.js";
import { FieldIndex } from "./field-index.js";
import { Inflections, STEMMED_LANGUAGES } from "./inflections.js";
import { type Reading, readWords, termOf } from "./search-terms.js";
import { isSmallTalk } from "./small-talk.js";
import { respellUmlauts } from "./umlauts.js";

const CHARACTERS_PER_TERM = 8;
const MAX_QUERY_CHARACTERS = 32_000;
const MAX_QUERY_TERMS = 128;
const MAX_GUESSED_TERMS = 8;
const MAX_INFLECTED_WORDS = 16;
const MAX_RESULTS = 500;

/** What these count for, where a query's own word counts for 1. */
const OTHER_FORM_WEIGHT = 0.7;
const COMPOUND_WEIGHT = 0.4;
const GUESS_WEIGHT = 0.35;

/** An index is taken for English while it has this many English texts for each one that isn't. */
const ENGLISH_MAJORITY = 20;

const GUESSABLE = /^[a-z]{4,}$/;

export interface Fields {
  name: string;
  description: string;
  details: string;
}

/** What keeps an index's memory in bounds. */
export interface IndexRoom {
  /** How many documents share the room. */
  shares: number;
  /** A longer field loses its end. */
  termsPerField: number;
  /** Different terms. */
  vocabulary: number;
}

/** Ranks documents by BM25. They are numbered from 0, in the order in which they are added. */
export class WordIndex {
  readonly #room: IndexRoom;
  readonly #fields = new Map<keyof Fields, FieldIndex>([
    ["name", new FieldIndex()],
    ["description", new FieldIndex()],
    ["details", new FieldIndex()],
  ]);
  readonly #terms = new Set<string>();
  readonly #termsByWord = new Map<string, string>();
  readonly #spellings = new SearchableMap<true>();
  readonly #inflections = new Inflections();
  readonly #compounds = new Compounds();
  /** Of the fields whose language shows. */
  readonly #texts = { english: 0, other: 0 };
  #hasGerman = false;
  #size = 0;

  constructor(room: IndexRoom) {
    this.#room = room;
  }

  add(document: Fields): void {
    this.#size++;
    for (const [name, field] of this.#fields) field.add(this.#learnText(document[name]));
  }

  /** The best first. Each has a word of the query in some form, or one that is spelt nearly so. */
  search(query: string): number[] {
    const { own, guessed } = this.#score(query);
    return rank(
      own.map((score, id) => score + (guessed[id] as number)),
      0,
    );
  }

  /** Only those that have more than a guess, and at least this share of the best score. */
  suggest(message: string, leastShareOfBest: number): number[] {
    if (isSmallTalk(message)) return [];
    const { own, guessed } = this.#score(message);
    return rank(
      own.map((score, id) => (score > 0 ? score + (guessed[id] as number) : 0)),
      leastShareOfBest,
    );
  }

  /** For each document, its score by the query's own words, and by guesses at them. */
  #score(query: string): { own: Float64Array; guessed: Float64Array } {
    const reading = readWords(query, MAX_QUERY_CHARACTERS, "query");
    const own = new Float64Array(this.#size);
    const guessed = new Float64Array(this.#size);
    const weights = this.#weightedTerms(reading);
    const guesses = new Set(this.#guesses(reading).filter((term) => !weights.has(term)));
    for (const field of this.#fields.values()) {
      for (const [term, weight] of weights) field.score(term, weight, own);
      for (const term of guesses) field.score(term, GUESS_WEIGHT, guessed);
    }
    return { own, guessed };
  }

  #learnText(text: string): string[] {
    const { termsPerField } = this.#room;
    const { words, languages } = readWords(text, termsPerField * CHARACTERS_PER_TERM);
    if (languages.length > 0) this.#texts[languages.includes("en") ? "english" : "other"]++;
    this.#hasGerman ||= languages.includes("de");
    return words
      .slice(0, termsPerField)
      .map((word) => this.#termsByWord.get(word) ?? this.#learnWord(word))
      .filter((term) => term !== undefined);
  }

  /** Undefined if there is no room for its term. */
  #learnWord(word: string): string | undefined {
    const { shares, vocabulary } = this.#room;
    const term = termOf(word);
    if (!this.#terms.has(term)) {
      // Half of the room is handed out in shares, so the last document still gets its name in.
      if (this.#terms.size >= (vocabulary / 2) * (1 + this.#size / shares)) return undefined;
      this.#terms.add(term);
      if (GUESSABLE.test(term)) this.#spellings.set(term, true);
    }
    if (this.#termsByWord.size < vocabulary) {
      this.#termsByWord.set(word, term);
      this.#inflections.add(word);
      this.#compounds.add(word);
    }
    return term;
  }

  #weightedTerms({ words, languages }: Reading): Map<string, number> {
    const distinct = [...new Set(words)];
    // A query of bare keywords doesn't show its language, so it may be in any that the index is in.
    const isEnglish = this.#texts.english > this.#texts.other * ENGLISH_MAJORITY;
    const possible = languages.length > 0 || isEnglish ? languages : STEMMED_LANGUAGES;
    // This takes a sign of German, or "word" would find "password" in a terse English catalog.
    const isGerman = languages.includes("de") || (possible.includes("de") && this.#hasGerman);
    const typed = bothEnds(distinct, MAX_INFLECTED_WORDS);
    const inflected = isGerman ? [...typed, ...typed.flatMap(respellUmlauts)] : typed;
    const otherForms = inflected.flatMap((word) => this.#inflections.formsOf(word, possible));
    const relatives = isGerman
      ? inflected.flatMap((word) => this.#compounds.relativesOf(word))
      : [];
    const own = distinct.map(termOf).filter((term) => this.#terms.has(term));
    // A term that comes twice keeps its last weight, which is the highest.
    return new Map([
      ...relatives.map((word) => [termOf(word), COMPOUND_WEIGHT] as const),
      ...otherForms.map((word) => [termOf(word), OTHER_FORM_WEIGHT] as const),
      ...bothEnds(own, MAX_QUERY_TERMS).map((term) => [term, 1] as const),
    ]);
  }

  /** A word that no document has may be misspelt, or the start of one. */
  #guesses({ words }: Reading): string[] {
    return [...new Set(words.map(termOf))]
      .filter((term) => !this.#terms.has(term) && GUESSABLE.test(term))
      .slice(0, MAX_GUESSED_TERMS)
      .flatMap((term) => [
        ...this.#spellings.atPrefix(term).keys(),
        ...this.#spellings.fuzzyGet(term, term.length > 4 ? 1 : 0).keys(),
      ]);
  }
}

function rank(scores: Float64Array, leastShareOfBest: number): number[] {
  const matched = scores.filter((score) => score > 0).sort();
  const best = matched.at(-1);
  if (best === undefined) return [];
  const least = Math.max(best * leastShareOfBest, matched.at(-MAX_RESULTS) ?? Number.MIN_VALUE);
  const ids: number[] = [];
  for (let id = 0; id < scores.length; id++) if ((scores[id] as number) >= least) ids.push(id);
  return ids.sort((a, b) => (scores[b] as number) - (scores[a] as number));
}

/** In a long message the request is before or after what was pasted. */
function bothEnds(words: string[], most: number): string[] {
  if (words.length <= most) return words;
  return [...words.slice(0, most / 2), ...words.slice(-most / 2)];
}
