import type { Catalog, FunctionDeclaration } from "../../protocol/catalog.js";
import type { Warning } from "../../protocol/wire.js";
import type { Meter } from "../quotas/throttle.js";
import type { Corpus, Similarities } from "../search/fuse.js";
import {
  createCorpus,
  createSearchIndex,
  type SearchHit,
  type SearchIndex,
} from "../search/search-index.js";
import { BUILT_IN_NAMES } from "./built-in-tools.js";

/** A page's catalog joined with the server's tools: all that the model can reach at one moment. */
export class JoinedCatalog {
  readonly catalog: Catalog;
  readonly functions: ReadonlyMap<string, FunctionDeclaration>;
  /** One for each of the page's functions that was left out because a server tool has its name. */
  readonly warnings: Warning[];
  #index: SearchIndex | undefined;
  #corpus: Corpus | undefined;

  constructor(page: Catalog, server: Catalog) {
    const taken = new Set([...BUILT_IN_NAMES, ...server.functions.map(({ name }) => name)]);
    const pageGroups = new Set(page.groups.map(({ name }) => name));
    this.catalog = {
      ...page,
      groups: [...page.groups, ...server.groups.filter(({ name }) => !pageGroups.has(name))],
      functions: [...page.functions.filter(({ name }) => !taken.has(name)), ...server.functions],
    };
    this.functions = new Map(this.catalog.functions.map((fn) => [fn.name, fn]));
    this.warnings = page.functions
      .filter(({ name }) => taken.has(name))
      .map(({ name }) => ({
        code: "name_collision",
        message: `The function "${name}" was left out, since a server tool has that name. Rename it.`,
      }));
  }

  get corpus(): Corpus {
    this.#corpus ??= createCorpus(this.catalog);
    return this.#corpus;
  }

  /**
   * Indexes the catalog in slices, which the first search would otherwise do in one go. Callers that
   * come meanwhile share the work.
   */
  async prepareSearch(meter: Meter): Promise<void> {
    let hasMore = true;
    while (hasMore) hasMore = await meter.run(() => this.#searchIndex().indexNext());
  }

  search(query: string, limit: number, similarities?: Similarities): SearchHit[] {
    return this.#searchIndex().search(query, limit, similarities);
  }

  suggest(message: string, limit: number, similarities?: Similarities): SearchHit[] {
    return this.#searchIndex().suggest(message, limit, similarities);
  }

  #searchIndex(): SearchIndex {
    this.#index ??= createSearchIndex(this.catalog);
    return this.#index;
  }
}
