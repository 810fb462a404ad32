import MiniSearch from "minisearch";
import { Inflections, STEMMED_LANGUAGES } from "./inflections.js";
import { type Reading, readWords, termOf } from "./search-terms.js";
import { isSmallTalk } from "./small-talk.js";

const CHARACTERS_PER_TERM = 8;
const MAX_QUERY_CHARACTERS = 32_000;
const MAX_QUERY_TERMS = 128;
const MAX_GUESSED_TERMS = 8;
const MAX_INFLECTED_WORDS = 16;
/** Another form of a query's word counts for this much of the word itself. */
const OTHER_FORM_WEIGHT = 0.7;
/** An index is taken for English while it has this many English texts for each one that isn't. */
const ENGLISH_MAJORITY = 20;
/** A search's time goes with how many places its terms stand in. */
const MAX_PLACES = 20_000;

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
  /** Different terms, each of which costs MiniSearch several maps. */
  vocabulary: number;
}

interface Ranked {
  id: number;
  score: number;
  /** It has a word of the query itself, and not only a guess at one. */
  isExact: boolean;
}

/** Ranks documents by BM25. They are numbered from 0, in the order in which they are added. */
export class WordIndex {
  readonly #room: IndexRoom;
  readonly #index: MiniSearch;
  /** For each term, the number of fields that have it. */
  readonly #places = new Map<string, number>();
  readonly #termsByWord = new Map<string, string>();
  readonly #inflections = new Inflections();
  /** Of the fields whose language shows. */
  readonly #texts = { english: 0, other: 0 };

  constructor(room: IndexRoom) {
    this.#room = room;
    this.#index = new MiniSearch({
      fields: ["name", "description", "details"],
      tokenize: (text) => this.#learnTerms(text),
      processTerm: (term) => (this.#places.has(term) ? term : null),
      searchOptions: { tokenize: (term) => [term], processTerm: (term) => term },
    });
  }

  add(fields: Fields): void {
    this.#index.add({ id: this.#index.documentCount, ...fields });
  }

  /** The best first. Each has a word of the query, or one that is spelt nearly so. */
  search(query: string): number[] {
    return this.#rank(query).map(({ id }) => id);
  }

  /** Only those with one of the message's own words, and at least this share of the best score. */
  suggest(message: string, leastShareOfBest: number): number[] {
    if (isSmallTalk(message)) return [];
    const exact = this.#rank(message).filter(({ isExact }) => isExact);
    const least = (exact[0]?.score ?? 0) * leastShareOfBest;
    return exact.filter(({ score }) => score >= least).map(({ id }) => id);
  }

  #learnTerms(text: string): string[] {
    const { shares, termsPerField, vocabulary } = this.#room;
    // Half of the room is handed out in shares, so the last document still gets its name in.
    const room = (vocabulary / 2) * (1 + this.#index.documentCount / shares);
    const { words, languages } = readWords(text, termsPerField * CHARACTERS_PER_TERM);
    if (languages.length > 0) this.#texts[languages.includes("en") ? "english" : "other"]++;
    const terms = words.slice(0, termsPerField).map((word) => this.#learnWord(word));
    for (const term of new Set(terms)) {
      const places = this.#places.get(term) ?? 0;
      if (places > 0 || this.#places.size < room) this.#places.set(term, places + 1);
    }
    return terms;
  }

  #learnWord(word: string): string {
    const known = this.#termsByWord.get(word);
    if (known !== undefined) return known;
    const term = termOf(word);
    if (this.#termsByWord.size < this.#room.vocabulary) {
      this.#termsByWord.set(word, term);
      this.#inflections.add(word);
    }
    return term;
  }

  #rank(query: string): Ranked[] {
    const reading = readWords(query, MAX_QUERY_CHARACTERS, "query");
    const terms = [...new Set(reading.words.map(termOf))];
    const isIndexed = (term: string): boolean => this.#places.has(term);
    const own = new Set(bothEnds(terms.filter(isIndexed), MAX_QUERY_TERMS));
    const otherForms = this.#otherForms(reading).filter(isIndexed);
    const known = new Set(this.#rarest([...new Set([...own, ...otherForms])]));
    const boostTerm = (term: string): number =>
      known.has(term) && !own.has(term) ? OTHER_FORM_WEIGHT : 1;
    // A word that no document has may be misspelt, or the start of one.
    const guessed = terms
      .filter((term) => !isIndexed(term) && /^[a-z]{4,}$/.test(term))
      .slice(0, MAX_GUESSED_TERMS)
      .map((term) => ({ queries: [term], prefix: true, fuzzy: term.length > 4 ? 1 : false }));
    return this.#index
      .search({ queries: [...known, ...guessed] }, { boostTerm })
      .map(({ id, score, queryTerms }) => ({
        id: Number(id),
        // MiniSearch multiplies by the number of terms matched, which favours wordy documents.
        score: score / queryTerms.length,
        isExact: queryTerms.some((term) => known.has(term)),
      }))
      .sort((a, b) => b.score - a.score || a.id - b.id);
  }

  /** A query of bare keywords doesn't show its language, so it may be in any that the index is in. */
  #otherForms({ words, languages }: Reading): string[] {
    const isEnglish = this.#texts.english > this.#texts.other * ENGLISH_MAJORITY;
    const possible = languages.length > 0 || isEnglish ? languages : STEMMED_LANGUAGES;
    return bothEnds([...new Set(words)], MAX_INFLECTED_WORDS)
      .flatMap((word) => this.#inflections.formsOf(word, possible))
      .map(termOf);
  }

  /** In a large index the commonest terms take most of the time, and add least to a score. */
  #rarest(terms: string[]): string[] {
    const placesOf = (term: string): number => this.#places.get(term) ?? 0;
    let places = 0;
    return terms
      .toSorted((a, b) => placesOf(a) - placesOf(b))
      .filter((term, index) => {
        places += placesOf(term);
        return index === 0 || places <= MAX_PLACES;
      });
  }
}

/** In a long message the request is before or after what was pasted. */
function bothEnds(words: string[], most: number): string[] {
  if (words.length <= most) return words;
  return [...words.slice(0, most / 2), ...words.slice(-most / 2)];
}
