import { countCharacters, shorten } from "../../base/text.js";
import { type Catalog, type FunctionDeclaration, groupOf } from "../../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../../protocol/limits.js";
import { checkDeclaration, checkName } from "../../schema/check-declaration.js";
import { checkFlatTotals } from "../../schema/check-totals.js";
import { parseCatalog, stringifyCatalog } from "../base/catalog-json.js";
import { conflict, refused } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import type { Limits } from "../base/limits.js";
import { pacer } from "../base/pacer.js";
import { NO_CATALOG } from "../context/catalogs.js";
import { accountOf, type Quotas } from "../quotas/quotas.js";
import type { Meter, Throttle } from "../quotas/throttle.js";
import type { Store } from "../turn/store.js";
import type { Caller, Page } from "../turn/turn.js";
import { applyCatalogChange, type CatalogDraft, type ChangeDraft } from "./apply-catalog-change.js";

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
  const size = countCharacters(JSON.stringify(context));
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
    const base = await parseCatalog(json, run);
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
  { store, quotas, throttle, limits }: PageDependencies,
): Promise<string> {
  const account = accountOf(caller);
  const meter = throttle.meter(account);
  const catalog = await checkCatalog(draft, limits, meter);
  const json = await stringifyCatalog(catalog, meter.run);
  const hash = await meter.run(() => sha256(json));
  const key = catalogKey ?? hash;
  if ((await store.findCatalog(caller.owner, key)) !== hash) {
    await quotas.admitCatalog(caller);
    const pace = pacer();
    if (await store.saveCatalog({ owner: caller.owner, key, hash, json }, limits.catalogsPerOwner))
      await quotas.chargeStored(account, json);
    await pace();
  }
  return hash;
}

async function checkCatalog(draft: CatalogDraft, limits: Limits, meter: Meter): Promise<Catalog> {
  const { apps = [], groups = [], scenarios = [], scripts = false } = draft;
  const bytes = Buffer.byteLength(await stringifyCatalog(draft, meter.run));
  const count = Math.max(draft.functions.length, groups.length, scenarios.length);
  if (count > limits.catalogFunctions || bytes > limits.catalogBytes) {
    const message = `The page offers ${count} functions in ${bytes} bytes, and the limits are ${limits.catalogFunctions} and ${limits.catalogBytes}. Register fewer, or raise limits.catalogFunctions and limits.catalogBytes.`;
    throw refused("catalog_too_large", message);
  }
  const personas = countCharacters(apps.map(({ persona = "" }) => persona).join(""));
  if (personas > limits.messageCharacters) {
    const message = `The persona has ${personas} characters, and the limit is ${limits.messageCharacters}. Move details into scenarios.`;
    throw refused("persona_too_long", message);
  }

  const byName = new Map<string, FunctionDeclaration>();
  for (const fn of draft.functions)
    byName.set(fn.name, await meter.run(() => checkDeclaration(fn)));
  const functions = [...byName.values()];
  await meter.run(() => checkFlatTotals(functions));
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
