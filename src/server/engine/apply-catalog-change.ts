import type { Catalog, Range, Scenario } from "../../protocol/catalog.js";
import type { DeclarationDraft } from "../../schema/check-declaration.js";
import { refused } from "../base/errors.js";

/** A catalog of the right shape, whose declarations have yet to be checked. */
export interface CatalogDraft extends Partial<Omit<Catalog, "functions">> {
  functions: DeclarationDraft[];
}

/** The same for a `CatalogChange`. */
export interface ChangeDraft extends Omit<CatalogDraft, "functions" | "scenarios"> {
  base: string;
  functions: (DeclarationDraft | Range)[];
  scenarios?: (Scenario | Range)[];
}

/** The whole catalog that a change stands for. */
export function applyCatalogChange(
  { base: _, ...change }: ChangeDraft,
  base: Catalog,
): CatalogDraft {
  return {
    ...change,
    functions: fillRanges<DeclarationDraft>("functions", change.functions, base.functions),
    scenarios: fillRanges("scenarios", change.scenarios ?? [], base.scenarios),
  };
}

function fillRanges<Entry extends object>(
  list: string,
  written: (Entry | Range)[],
  base: Entry[],
): Entry[] {
  // Each entry of the base may be taken once, so a small request can't stand for a huge catalog.
  const taken = new Set<number>();
  function take(place: number): Entry {
    const entry = base[place];
    if (!entry || taken.has(place)) {
      const message = `A range in catalogChange.${list} names entry ${place}, which its base doesn't have or another range has taken.`;
      throw refused("invalid_request", message);
    }
    taken.add(place);
    return entry;
  }

  const entries: Entry[] = [];
  for (const item of written) {
    if (!Array.isArray(item)) entries.push(item);
    else for (let place = item[0]; place < item[1]; place++) entries.push(take(place));
  }
  return entries;
}
