import { type Catalog, type FunctionDeclaration, groupOf } from "../protocol/catalog.js";

export interface FunctionGroup {
  /** Undefined for the flat functions. */
  name: string | undefined;
  description: string;
  functions: FunctionDeclaration[];
}

/** The groups that have functions, flat ones first, in an order that registration can't change. */
export function groupFunctions(catalog: Catalog): FunctionGroup[] {
  const descriptions = new Map(catalog.groups.map((group) => [group.name, group.description]));
  const groups = new Map<string | undefined, FunctionGroup>();
  for (const fn of catalog.functions.toSorted(byName)) {
    const name = groupOf(fn.name);
    const description = descriptions.get(name ?? "") ?? "";
    const group = groups.get(name) ?? { name, description, functions: [] };
    groups.set(name, group);
    group.functions.push(fn);
  }
  return [...groups.values()].sort(byName);
}

/** The names of a group's functions without the group's own: `create` for `order.create`. */
export function memberNames({ name: group, functions }: FunctionGroup): string[] {
  return functions.map(({ name }) => (group ? name.slice(group.length + 1) : name));
}

function byName({ name: a = "" }: { name?: string }, { name: b = "" }: { name?: string }): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
