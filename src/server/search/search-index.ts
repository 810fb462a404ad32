import MiniSearch from "minisearch";
import {
  type Catalog,
  type FunctionDeclaration,
  groupOf,
  type Scenario,
} from "../../protocol/catalog.js";
import { schemaWords } from "./schema-words.js";
import { searchTerms } from "./search-terms.js";
import { isSmallTalk } from "./small-talk.js";

export type SearchHit = { function: FunctionDeclaration } | { scenario: Scenario };

export interface SearchIndex {
  /** The best matches, best first. Each has a word of the query, or one that is spelt nearly so. */
  search(query: string, limit: number): SearchHit[];
  /**
   * The same for a user's message, without the long shots. Nobody asked for these matches and they
   * stay in the history, so each must have one of the message's own words and rank near the best.
   */
  suggest(message: string, limit: number): SearchHit[];
}

/** Shared equally among the documents. A text past its share loses its end. */
const MAX_TERMS_PER_FIELD = 240_000;
const MIN_SHARES = 50;
const CHARACTERS_PER_TERM = 8;
/** Different terms, each of which costs MiniSearch several maps. */
const MAX_VOCABULARY = 80_000;
const MAX_QUERY_CHARACTERS = 32_000;
const MAX_QUERY_TERMS = 128;
const MAX_GUESSED_TERMS = 8;

/** A suggestion scores at least this share of the best one's score. */
const LEAST_SHARE_OF_BEST = 0.2;

interface Ranked {
  id: number;
  score: number;
  /** It has a word of the query itself, and not only a guess at one. */
  isExact: boolean;
}

interface Fields {
  name: string;
  description: string;
  details: string;
}

/** Ranks a catalog's functions and scenarios by BM25. Building it is the costly part: keep it. */
export function createSearchIndex(catalog: Catalog): SearchIndex {
  const hits: SearchHit[] = [
    ...catalog.functions.map((fn) => ({ function: fn })),
    ...catalog.scenarios.map((scenario) => ({ scenario })),
  ];
  const groups = new Map(catalog.groups.map((group) => [group.name, group.description]));
  const idsByName = new Map(catalog.functions.map((fn, id) => [fn.name, id]));
  const { index, vocabulary } = buildIndex(hits.map((hit) => fieldsOf(hit, groups)));

  function rank(terms: string[]): Ranked[] {
    const known = new Set(bothEnds(terms.filter((term) => vocabulary.has(term))));
    // A word that no document has may be misspelt, or the start of one.
    const guessed = terms
      .filter((term) => !vocabulary.has(term) && /^[a-z]{4,}$/.test(term))
      .slice(0, MAX_GUESSED_TERMS)
      .map((term) => ({ queries: [term], prefix: true, fuzzy: term.length > 4 ? 1 : false }));
    return index
      .search({ queries: [...known, ...guessed] })
      .map(({ id, score, queryTerms }) => ({
        id: Number(id),
        // MiniSearch multiplies by the number of terms matched, which favours wordy documents.
        score: score / queryTerms.length,
        isExact: queryTerms.some((term) => known.has(term)),
      }))
      .sort((a, b) => b.score - a.score || a.id - b.id);
  }

  /** A query that is a function's very name puts that function first. */
  function toHits(query: string, ranked: Ranked[], limit: number): SearchHit[] {
    const ids = ranked.map(({ id }) => id);
    const named = idsByName.get(query.trim());
    const ordered = named === undefined ? ids : [...new Set([named, ...ids])];
    return ordered.slice(0, limit).flatMap((id) => hits[id] ?? []);
  }

  return {
    search: (query, limit) => toHits(query, rank(termsOf(query)), limit),
    suggest(message, limit) {
      const terms = termsOf(message);
      if (isSmallTalk(terms)) return [];
      const exact = rank(terms).filter(({ isExact }) => isExact);
      const least = (exact[0]?.score ?? 0) * LEAST_SHARE_OF_BEST;
      const strong = exact.filter(({ score }) => score >= least);
      return toHits(message, strong, limit);
    },
  };
}

function termsOf(query: string): string[] {
  return [...new Set(searchTerms(query, MAX_QUERY_CHARACTERS))];
}

function buildIndex(documents: Fields[]): { index: MiniSearch; vocabulary: Set<string> } {
  const shares = Math.max(documents.length, MIN_SHARES);
  const termsEach = Math.ceil(MAX_TERMS_PER_FIELD / shares);
  const vocabulary = new Set<string>();
  let room = MAX_VOCABULARY / 2;
  const index = new MiniSearch({
    fields: ["name", "description", "details"],
    tokenize: (text) => searchTerms(text, termsEach * CHARACTERS_PER_TERM).slice(0, termsEach),
    processTerm(term) {
      if (vocabulary.size < room) vocabulary.add(term);
      return vocabulary.has(term) ? term : null;
    },
    searchOptions: { tokenize: (term) => [term], processTerm: (term) => term },
  });
  for (const [id, fields] of documents.entries()) {
    // Half of the room is handed out in shares, so the last document still gets its name in.
    room += MAX_VOCABULARY / 2 / shares;
    index.add({ id, ...fields });
  }
  return { index, vocabulary };
}

function fieldsOf(hit: SearchHit, groups: Map<string, string>): Fields {
  if ("scenario" in hit) {
    const { file, name = "", description = "", content } = hit.scenario;
    return { name: `${name} ${file.replace(/\.md$/, "")}`, description, details: content };
  }
  const { name, description, parameters, returns } = hit.function;
  const group = groups.get(groupOf(name) ?? "")?.slice(0, 300);
  const details = [schemaWords(parameters), group, returns?.description];
  return { name, description, details: [...details, schemaWords(returns?.schema)].join(" ") };
}

/** In a long message the request is before or after what was pasted. */
function bothEnds(terms: string[]): string[] {
  if (terms.length <= MAX_QUERY_TERMS) return terms;
  return [...terms.slice(0, MAX_QUERY_TERMS / 2), ...terms.slice(-MAX_QUERY_TERMS / 2)];
}
