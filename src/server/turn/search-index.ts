import MiniSearch from "minisearch";
import {
  type Catalog,
  type FunctionDeclaration,
  groupOf,
  type Scenario,
} from "../../protocol/catalog.js";
import { schemaWords } from "./search/schema-words.js";
import { searchTerms } from "./search/search-terms.js";

export type SearchHit = { function: FunctionDeclaration } | { scenario: Scenario };

export interface SearchIndex {
  /** The best matches, best first. Nothing is returned that shares no word with the query. */
  search(query: string, limit: number): SearchHit[];
}

/** Characters indexed in all. Past it, the longest texts lose their ends. */
const MAX_INDEXED = 2_000_000;
const MAX_QUERY_CHARACTERS = 32_000;
const MAX_QUERY_TERMS = 128;
const MAX_GUESSED_TERMS = 8;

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
  const vocabulary = new Set<string>();
  const share = Math.ceil(MAX_INDEXED / Math.max(hits.length, 50));

  const index = new MiniSearch<Fields & { id: number }>({
    fields: ["name", "description", "details"],
    tokenize: (text) => searchTerms(text.slice(0, share)),
    processTerm: (term) => {
      vocabulary.add(term);
      return term;
    },
    searchOptions: { tokenize: (term) => [term], processTerm: (term) => term },
  });
  index.addAll(hits.map((hit, id) => ({ id, ...fieldsOf(hit, groups) })));

  return {
    search(query, limit) {
      const text = query.slice(0, MAX_QUERY_CHARACTERS);
      const terms = [...new Set(searchTerms(text))];
      const known = bothEnds(terms.filter((term) => vocabulary.has(term)));
      // A word that no document has may be misspelt, or the start of one.
      const guessed = terms
        .filter((term) => !vocabulary.has(term) && /^\p{L}{4,}$/u.test(term))
        .slice(0, MAX_GUESSED_TERMS)
        .map((term) => ({ queries: [term], prefix: true, fuzzy: term.length > 4 && 1 }));
      const ranked = index
        .search({ queries: [...known, ...guessed] })
        // MiniSearch multiplies by the number of terms matched, which favours wordy documents.
        .map(({ id, score, queryTerms }) => ({ id: Number(id), score: score / queryTerms.length }))
        .sort((a, b) => b.score - a.score || a.id - b.id)
        .map(({ id }) => id);
      const named = idsByName.get(text.trim());
      const ids = named === undefined ? ranked : [...new Set([named, ...ranked])];
      return ids.slice(0, limit).flatMap((id) => hits[id] ?? []);
    },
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

/** In a long message the request is before or after what was pasted. */
function bothEnds(terms: string[]): string[] {
  if (terms.length <= MAX_QUERY_TERMS) return terms;
  return [...terms.slice(0, MAX_QUERY_TERMS / 2), ...terms.slice(-MAX_QUERY_TERMS / 2)];
}
