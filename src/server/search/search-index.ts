import {
  type Catalog,
  type FunctionDeclaration,
  groupOf,
  type Scenario,
} from "../../protocol/catalog.js";
import { type Corpus, fuse, type Similarities } from "./fuse.js";
import { schemaWords } from "./schema-words.js";
import { type Fields, WordIndex } from "./word-index.js";

export type SearchHit = { function: FunctionDeclaration } | { scenario: Scenario };

export interface SearchIndex {
  /** Indexes one more document, or returns false if none is left. A search first does all the rest. */
  indexNext(): boolean;
  /** The best matches, best first. Each has a word of the query, one that is spelt nearly so, or its meaning. */
  search(query: string, limit: number, similarities?: Similarities): SearchHit[];
  /**
   * The same for a user's message, without the long shots. Nobody asked for these matches and they
   * stay in the history, so each must rank near the best, by the message's own words or its meaning.
   */
  suggest(message: string, limit: number, similarities?: Similarities): SearchHit[];
}

/** Shared equally among the documents. A text past its share loses its end. */
const MAX_TERMS_PER_FIELD = 240_000;
const MIN_SHARES = 50;
const MAX_VOCABULARY = 80_000;

/** A suggestion scores at least this share of the best one's score. */
const LEAST_SHARE_OF_BEST = 0.2;
const LEAST_SHARE_OF_NEAREST = 0.5;

/** Ranks a catalog's functions and scenarios by BM25. Building it is the costly part: keep it. */
export function createSearchIndex(catalog: Catalog): SearchIndex {
  const { hits, groups } = documentsOf(catalog);
  const idsByName = new Map(catalog.functions.map((fn, id) => [fn.name, id]));
  const shares = Math.max(hits.length, MIN_SHARES);
  const termsPerField = Math.ceil(MAX_TERMS_PER_FIELD / shares);
  const words = new WordIndex({ shares, termsPerField, vocabulary: MAX_VOCABULARY });
  let indexed = 0;

  function indexNext(): boolean {
    const hit = hits[indexed];
    if (!hit) return false;
    words.add(fieldsOf(hit, groups));
    indexed++;
    return true;
  }

  function allWords(): WordIndex {
    while (indexed < hits.length) indexNext();
    return words;
  }

  /** A query that is a function's very name puts that function first. */
  function toHits(query: string, ids: number[], limit: number): SearchHit[] {
    const named = idsByName.get(query.trim());
    const ordered = named === undefined ? ids : [...new Set([named, ...ids])];
    return ordered.slice(0, limit).flatMap((id) => hits[id] ?? []);
  }

  return {
    indexNext,
    search: (query, limit, similarities) =>
      toHits(query, fuse(allWords().search(query), similarities), limit),
    suggest(message, limit, similarities) {
      const byWords = allWords().suggest(message, LEAST_SHARE_OF_BEST);
      return toHits(message, fuse(byWords, similarities, LEAST_SHARE_OF_NEAREST), limit);
    },
  };
}

/** The same documents in the same order, for an embedding model. */
export function createCorpus(catalog: Catalog): Corpus {
  const { hits, groups } = documentsOf(catalog);
  function textOf(id: number): string {
    const { name, description, details } = fieldsOf(hits[id] as SearchHit, groups);
    const nameInWords = name.replace(/[._-]+|(?<=[a-z])(?=[A-Z])/g, " ");
    return `${nameInWords}: ${description}\n${details}`.trim();
  }
  return { size: hits.length, textOf, isFromPage: true };
}

function documentsOf(catalog: Catalog): { hits: SearchHit[]; groups: Map<string, string> } {
  return {
    hits: [
      ...catalog.functions.map((fn) => ({ function: fn })),
      ...catalog.scenarios.map((scenario) => ({ scenario })),
    ],
    groups: new Map(catalog.groups.map((group) => [group.name, group.description])),
  };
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
