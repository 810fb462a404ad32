import { LRUCache } from "lru-cache";
import { countCharacters, shorten } from "../../base/text.js";
import { type Catalog, type FunctionDeclaration, groupOf } from "../../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../../protocol/limits.js";
import { checkDeclaration, checkName } from "../../schema/check-declaration.js";
import { checkFlatTotals, totalSize } from "../../schema/check-totals.js";
import { refused } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import type { Limits } from "../base/limits.js";
import type { RunPiece } from "../base/pacer.js";
import type { CatalogDraft } from "./apply-catalog-change.js";
import { stringifyCatalog } from "./stringify-catalog.js";

/** Characters of JSON. */
const CACHE_SIZE = 8_000_000;

/** A catalog as it is stored. */
export interface CheckedCatalog {
  json: string;
  hash: string;
}

/** Checks the catalogs that pages send. An app's visitors all send the same few, so it remembers those. */
export class CatalogChecker {
  /** By the hash of what was sent. */
  readonly #checked = new LRUCache<string, CheckedCatalog>({
    max: 100,
    maxSize: CACHE_SIZE,
    sizeCalculation: ({ json }) => json.length,
  });

  /** Rejects with a refusal that names what is wrong. */
  async check(draft: CatalogDraft, limits: Limits, run: RunPiece): Promise<CheckedCatalog> {
    const sent = await stringifyCatalog(draft, run);
    checkSize(draft, Buffer.byteLength(sent), limits);
    const sentHash = await run(() => sha256(sent));
    const known = this.#checked.get(sentHash);
    if (known) return known;

    const json = await stringifyCatalog(await toCatalog(draft, run), run);
    const checked = { json, hash: await run(() => sha256(json)) };
    this.#checked.set(sentHash, checked);
    return checked;
  }
}

function checkSize(draft: CatalogDraft, bytes: number, limits: Limits): void {
  const { functions, apps = [], groups = [], scenarios = [] } = draft;
  const count = Math.max(functions.length, groups.length, scenarios.length);
  if (count > limits.catalogFunctions || bytes > limits.catalogBytes) {
    const message = `The page offers ${count} functions in ${bytes} bytes, and the limits are ${limits.catalogFunctions} and ${limits.catalogBytes}. Register fewer, or raise limits.catalogFunctions and limits.catalogBytes.`;
    throw refused("catalog_too_large", message);
  }
  const personas = countCharacters(apps.map(({ persona = "" }) => persona).join(""));
  if (personas > limits.messageCharacters) {
    const message = `The persona has ${personas} characters, and the limit is ${limits.messageCharacters}. Move details into scenarios.`;
    throw refused("persona_too_long", message);
  }
}

/** Checks each declaration, and keeps only the groups that have a function. */
async function toCatalog(draft: CatalogDraft, run: RunPiece): Promise<Catalog> {
  const { apps = [], groups = [], scenarios = [], scripts = false } = draft;
  const byName = new Map<string, FunctionDeclaration>();
  for (const fn of draft.functions) byName.set(fn.name, await run(() => checkDeclaration(fn)));
  const functions = [...byName.values()];
  let flatSize = 0;
  for (const fn of functions) if (!groupOf(fn.name)) flatSize += await run(() => totalSize([fn]));
  checkFlatTotals(functions, flatSize);
  const descriptions = new Map(groups.map(({ name, description }) => [name, description]));
  for (const name of descriptions.keys()) checkName("group", name);
  const used = new Set(functions.flatMap(({ name }) => groupOf(name) ?? []));
  return {
    apps,
    groups: Array.from(used, (name) => ({
      name,
      description: shorten(descriptions.get(name) ?? "", DECLARATION_LIMITS.description),
    })),
    functions,
    scenarios,
    scripts,
    ...(draft.askUser && { askUser: true }),
  };
}
