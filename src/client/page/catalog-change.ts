import { fingerprint } from "../../base/fingerprint.js";
import type { Catalog, CatalogChange, Range } from "../../protocol/catalog.js";
import type { TabMemory } from "../tab/tab-memory.js";

/** What is kept of the large catalog that was uploaded last: a fingerprint for each entry. */
interface Outline {
  key: string;
  functions: string[];
  scenarios: string[];
}

export interface ChangeUpload {
  /** Undefined if the server has no earlier catalog to build on. */
  change: CatalogChange | undefined;
  /** Called once the server has the catalog, so that the next one can build on it. */
  remember(): void;
}

/** Writes a large catalog as a change to the last one that was uploaded, from any page or tab. */
export function prepareChange(catalog: Catalog, key: string, memory: TabMemory): ChangeUpload {
  const stored = memory.sharedCell<Outline>("catalog-outline");
  const outline: Outline = {
    key,
    functions: fingerprints(catalog.functions),
    scenarios: fingerprints(catalog.scenarios),
  };
  const remember = (): void => void stored.set(outline);

  const base = stored.get();
  if (!base || !memory.catalogKeys.includes(base.key)) return { change: undefined, remember };
  const functions = withRanges(catalog.functions, outline.functions, base.functions);
  const scenarios = withRanges(catalog.scenarios, outline.scenarios, base.scenarios);
  return { change: { ...catalog, base: base.key, functions, scenarios }, remember };
}

function fingerprints(entries: object[]): string[] {
  return entries.map((entry) => fingerprint(JSON.stringify(entry)));
}

/** Puts a range in place of each run of entries that the base has too. */
function withRanges<Entry extends object>(
  entries: Entry[],
  prints: string[],
  basePrints: string[],
): (Entry | Range)[] {
  const unusedPlaces = new Map(basePrints.map((print, place) => [print, place]));
  const written: (Entry | Range)[] = [];
  for (const [index, print] of prints.entries()) {
    const place = unusedPlaces.get(print);
    unusedPlaces.delete(print);
    const last = written.at(-1);
    if (place === undefined) written.push(entries[index] as Entry);
    else if (Array.isArray(last) && last[1] === place) last[1] = place + 1;
    else written.push([place, place + 1]);
  }
  return written;
}
