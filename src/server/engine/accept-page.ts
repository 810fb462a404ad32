import { countCharacters } from "../../base/text.js";
import type { Catalog } from "../../protocol/catalog.js";
import { conflict, refused } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import { pacer } from "../base/pacer.js";
import { parseInPieces } from "../base/parse-in-pieces.js";
import { NO_CATALOG } from "../context/catalogs.js";
import { accountOf, type Quotas } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import type { Store } from "../turn/store.js";
import type { Caller, Page } from "../turn/turn.js";
import { applyCatalogChange, type CatalogDraft, type ChangeDraft } from "./apply-catalog-change.js";
import type { CatalogChecker } from "./catalog-checker.js";

/**
 * The page as a protocol reports it. Its catalog comes whole, as a change to an earlier one, or by a
 * key that it was sent under before.
 */
export interface PageInput extends Omit<Page, "catalog" | "journal"> {
  journal?: string;
  catalogKey?: string;
  catalog?: CatalogDraft;
  catalogChange?: ChangeDraft;
}

export interface PageDependencies {
  store: Pick<Store, "findCatalog" | "readCatalog" | "saveCatalog">;
  catalogChecker: CatalogChecker;
  quotas: Quotas;
  throttle: Throttle;
  limits: Limits;
}

/** Checks what a page says of itself, and stores its catalog if that is new. */
export async function acceptPage(
  caller: Caller,
  input: PageInput,
  dependencies: PageDependencies,
): Promise<Page> {
  const { journal = "", context, reviews } = input;
  const { run } = dependencies.throttle.meter(accountOf(caller));
  const json = await run(() => JSON.stringify(context));
  const size = countCharacters(json);
  const limit = dependencies.limits.contextCharacters;
  if (size > limit) {
    const message = `The page's context has ${size} characters, and the limit is ${limit}. Put large data behind a function.`;
    throw refused("context_too_large", message);
  }
  return { journal, context, reviews, catalog: await catalogHash(caller, input, dependencies) };
}

async function catalogHash(
  caller: Caller,
  { catalog, catalogChange, catalogKey }: PageInput,
  dependencies: PageDependencies,
): Promise<string> {
  const { store, throttle } = dependencies;
  async function find(key: string): Promise<string> {
    return (await store.findCatalog(caller.owner, key)) ?? catalogMissing();
  }

  if (catalog) return saveCatalog(caller, catalogKey, catalog, dependencies);
  if (catalogChange) {
    const { run } = throttle.meter(accountOf(caller));
    const json = (await store.readCatalog(await find(catalogChange.base))) ?? catalogMissing();
    const base = (await parseInPieces(json, run)) as Catalog;
    const whole = await run(() => applyCatalogChange(catalogChange, base));
    return saveCatalog(caller, catalogKey, whole, dependencies);
  }
  return catalogKey === undefined ? NO_CATALOG : find(catalogKey);
}

function catalogMissing(): never {
  throw conflict("catalog_missing", "Send the catalog along with its key.");
}

async function saveCatalog(
  caller: Caller,
  catalogKey: string | undefined,
  draft: CatalogDraft,
  { store, catalogChecker, quotas, throttle, limits }: PageDependencies,
): Promise<string> {
  const account = accountOf(caller);
  const { json, hash } = await catalogChecker.check(draft, limits, throttle.meter(account).run);
  const key = catalogKey ?? hash;
  if ((await store.findCatalog(caller.owner, key)) !== hash) {
    await quotas.admitCatalog(caller);
    const pace = pacer();
    if (await store.saveCatalog({ owner: caller.owner, key, hash, json }, limits.catalogsPerOwner))
      await quotas.chargeStored(account, Buffer.byteLength(json));
    await pace();
  }
  return hash;
}
