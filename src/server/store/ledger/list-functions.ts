import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import { shorten } from "../../../base/text.js";
import type { Catalog } from "../../../protocol/catalog.js";
import type { FunctionFigures, FunctionList, Scope } from "../../../protocol/console.js";
import { letOthersRun } from "../../base/pacer.js";
import type { Connection } from "./connection.js";
import { type Counts, countsOf, durationsOf } from "./counts.js";
import { periodsIn, rangeOf } from "./periods.js";
import { largestNames, scopeOf, sumLargest } from "./tallies.js";

/** Any visitor's page can make up functions and catalogs. The most used are listed. */
const MOST_FUNCTIONS = 5_000;
const MOST_CATALOGS = 200;

const DESCRIPTION_CHARACTERS = 300;

type Offered = Pick<FunctionFigures, "name" | "description" | "runsOn">;

/** By the catalog's hash, which names the same content in any database. */
const offeredByCatalog = new LRUCache<string, Offered[]>({
  maxSize: 50_000,
  sizeCalculation: (functions) => functions.length + 1,
});

/** The functions that the range's turns called, and then those that they were only offered. */
export async function listFunctions(connection: Connection, asked: Scope): Promise<FunctionList> {
  const selection = { scope: scopeOf(asked.tenant), periods: periodsIn(rangeOf(asked)) };
  const called = new Map(
    await sumLargest(connection, { ...selection, kind: "function" }, MOST_FUNCTIONS),
  );
  const catalogs = await largestNames(connection, { ...selection, kind: "catalog" }, MOST_CATALOGS);

  const offered = new Map<string, Offered>();
  for (const hash of catalogs) {
    if (offered.size >= MOST_FUNCTIONS) break;
    for (const fn of await readOffered(connection, hash))
      if (!offered.has(fn.name)) offered.set(fn.name, fn);
  }
  const names = new Set([...called.keys(), ...[...offered.keys()].sort()]);
  return {
    functions: Array.from(names, (name) =>
      toFigures(offered.get(name) ?? { name }, called.get(name) ?? {}),
    ),
  };
}

/** Nothing, if the catalog has gone unused for so long that it was deleted. */
async function readOffered(connection: Connection, hash: string): Promise<Offered[]> {
  const known = offeredByCatalog.get(hash);
  if (known) return known;
  const [row] = await connection.run(sql<{ document: string }>`
    select document from pagehand_catalogs where hash = ${hash}`);
  if (!row) return [];
  const { functions }: Catalog = JSON.parse(row.document);
  const offered = functions.map(({ name, description, server }): Offered => {
    const runsOn = server ? "server" : "page";
    return { name, description: shorten(description, DESCRIPTION_CHARACTERS), runsOn };
  });
  offeredByCatalog.set(hash, offered);
  // A catalog may be megabytes, and turns mustn't wait for all of them.
  await letOthersRun();
  return offered;
}

function toFigures(fn: Offered, counts: Counts): FunctionFigures {
  const failuresByCode = countsOf(counts, "code").map(([code, count]) => ({ code, count }));
  return {
    ...fn,
    calls: counts.total ?? 0,
    failures: failuresByCode.reduce((sum, { count }) => sum + count, 0),
    failuresByCode,
    invalidFields: countsOf(counts, "field").map(([field, count]) => ({ field, count })),
    declines: counts.declines ?? 0,
    undos: counts.undos ?? 0,
    time: durationsOf(counts, "ms"),
  };
}
