import { LRUCache } from "lru-cache";
import type { Catalog } from "../../protocol/catalog.js";
import { sha256 } from "../base/hash.js";
import type { Limits } from "../base/limits.js";
import { runUncharged } from "../base/pacer.js";
import { parseInPieces } from "../base/parse-in-pieces.js";
import type { Meter } from "../quotas/throttle.js";
import { JoinedCatalog } from "../tools/joined-catalog.js";
import type { ToolList } from "../tools/server-tools.js";
import type { Store } from "../turn/store.js";
import type { Turn } from "../turn/turn.js";
import type { PromptOptions } from "./prompt.js";
import { createToolset, type Toolset } from "./toolset.js";

/** The hash that stands for no catalog at all. */
export const NO_CATALOG = "";

const EMPTY: Catalog = { apps: [], groups: [], functions: [], scenarios: [], scripts: false };

/** Characters of JSON. What is derived from a catalog takes several times its size. */
const CACHE_SIZE = 24_000_000;

const CHARACTERS_PER_TOKEN = 4;

interface Entry {
  joined: JoinedCatalog;
  size: number;
  /** False if a catalog was missing, so that nothing made from it may be kept. */
  isWhole: boolean;
}

export interface CatalogsDependencies {
  store: Pick<Store, "findCatalog" | "readCatalog" | "saveCatalog">;
  limits: Limits;
}

/** Reads stored catalogs by their hashes, and caches what is derived from them. */
export class Catalogs {
  readonly #options: CatalogsDependencies;
  readonly #cache = new LRUCache<string, Entry>({
    max: 500,
    maxSize: CACHE_SIZE,
    sizeCalculation: ({ size }) => size,
  });
  /** Apart from the catalogs, since users who share those may each have instructions of their own. */
  readonly #toolsets = new LRUCache<string, Toolset>({
    max: 2_000,
    maxSize: CACHE_SIZE / CHARACTERS_PER_TOKEN,
    sizeCalculation: ({ tokens }) => Math.ceil(tokens),
  });
  #serverTools: { lists: ToolList[]; json: string; hash: string } | undefined;

  constructor(options: CatalogsDependencies) {
    this.#options = options;
  }

  /** Stores a user's server tools as they are now, so that any server can finish the turn with the same. */
  async saveServerTools(owner: string, lists: ToolList[]): Promise<string> {
    if (lists.every(({ functions }) => functions.length === 0)) return NO_CATALOG;
    let known = this.#serverTools;
    if (
      known?.lists.length !== lists.length ||
      lists.some((list, index) => list !== known?.lists[index])
    ) {
      const json = JSON.stringify({
        ...EMPTY,
        groups: lists.flatMap(({ groups }) => groups),
        functions: lists.flatMap(({ functions }) =>
          functions.map((fn) => ({ ...fn.declaration, server: true })),
        ),
      });
      known = { lists, json, hash: sha256(json) };
      this.#serverTools = known;
    }
    // A page's key has no colon, so no page can name this catalog as its own.
    const { hash, json } = known;
    const key = `server:${hash}`;
    const { store, limits } = this.#options;
    if (!(await store.findCatalog(owner, key)))
      await store.saveCatalog({ owner, key, hash, json }, limits.catalogsPerOwner);
    return hash;
  }

  async joined(page: string, server: string): Promise<JoinedCatalog> {
    return (await this.#entry(page, server)).joined;
  }

  async isStored(hash: string): Promise<boolean> {
    return hash === NO_CATALOG || (await this.#options.store.readCatalog(hash)) !== undefined;
  }

  async toolset(
    { page, server, hasHelp }: Turn["setup"],
    { instructions, ignorePersona }: PromptOptions,
    meter?: Meter,
  ): Promise<Toolset> {
    const options = { instructions, ignorePersona, hasHelp };
    const key = `${page} ${server} ${sha256(JSON.stringify(options))}`;
    const cached = this.#toolsets.get(key);
    if (cached) return cached;

    const { joined, isWhole } = await this.#entry(page, server);
    const create = (): Toolset => this.#toolsets.get(key) ?? createToolset(joined, options);
    const toolset = meter ? await meter.run(create) : create();
    if (isWhole) this.#toolsets.set(key, toolset);
    return toolset;
  }

  async #entry(page: string, server: string): Promise<Entry> {
    const key = `${page} ${server}`;
    const cached = this.#cache.get(key);
    if (cached) return cached;

    const run = runUncharged();
    const texts = await Promise.all(
      [page, server].map((hash) =>
        hash === NO_CATALOG ? JSON.stringify(EMPTY) : this.#options.store.readCatalog(hash),
      ),
    );
    // An unfinished turn keeps its catalogs, so one is missing only for a turn that has ended.
    const parse = async (text: string | undefined): Promise<Catalog> =>
      text ? ((await parseInPieces(text, run)) as Catalog) : EMPTY;
    const pageCatalog = await parse(texts[0]);
    const serverCatalog = await parse(texts[1]);
    const entry = this.#cache.get(key) ?? {
      joined: new JoinedCatalog(pageCatalog, serverCatalog),
      size: texts.reduce((sum, text = "") => sum + text.length, 1),
      isWhole: !texts.includes(undefined),
    };
    if (entry.isWhole) this.#cache.set(key, entry);
    return entry;
  }
}
