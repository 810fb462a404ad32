import MiniSearch from "minisearch";
import { searchTerms } from "./search-terms.js";
import { isSmallTalk } from "./small-talk.js";

const CHARACTERS_PER_TERM = 8;
const MAX_QUERY_CHARACTERS = 32_000;
const MAX_QUERY_TERMS = 128;
const MAX_GUESSED_TERMS = 8;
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
    return this.#rank(termsOf(query)).map(({ id }) => id);
  }

  /** Only those with one of the message's own words, and at least this share of the best score. */
  suggest(message: string, leastShareOfBest: number): number[] {
    const terms = termsOf(message);
    if (isSmallTalk(terms)) return [];
    const exact = this.#rank(terms).filter(({ isExact }) => isExact);
    const least = (exact[0]?.score ?? 0) * leastShareOfBest;
    return exact.filter(({ score }) => score >= least).map(({ id }) => id);
  }

  #learnTerms(text: string): string[] {
    const { shares, termsPerField, vocabulary } = this.#room;
    // Half of the room is handed out in shares, so the last document still gets its name in.
    const room = (vocabulary / 2) * (1 + this.#index.documentCount / shares);
    const terms = searchTerms(text, termsPerField * CHARACTERS_PER_TERM).slice(0, termsPerField);
    for (const term of new Set(terms)) {
      const places = this.#places.get(term) ?? 0;
      if (places > 0 || this.#places.size < room) this.#places.set(term, places + 1);
    }
    return terms;
  }

  #rank(terms: string[]): Ranked[] {
    const known = new Set(this.#rarest(bothEnds(terms.filter((term) => this.#places.has(term)))));
    // A word that no document has may be misspelt, or the start of one.
    const guessed = terms
      .filter((term) => !this.#places.has(term) && /^[a-z]{4,}$/.test(term))
      .slice(0, MAX_GUESSED_TERMS)
      .map((term) => ({ queries: [term], prefix: true, fuzzy: term.length > 4 ? 1 : false }));
    return this.#index
      .search({ queries: [...known, ...guessed] })
      .map(({ id, score, queryTerms }) => ({
        id: Number(id),
        // MiniSearch multiplies by the number of terms matched, which favours wordy documents.
        score: score / queryTerms.length,
        isExact: queryTerms.some((term) => known.has(term)),
      }))
      .sort((a, b) => b.score - a.score || a.id - b.id);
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

function termsOf(query: string): string[] {
  return [...new Set(searchTerms(query, MAX_QUERY_CHARACTERS))];
}

/** In a long message the request is before or after what was pasted. */
function bothEnds(terms: string[]): string[] {
  if (terms.length <= MAX_QUERY_TERMS) return terms;
  return [...terms.slice(0, MAX_QUERY_TERMS / 2), ...terms.slice(-MAX_QUERY_TERMS / 2)];
}
