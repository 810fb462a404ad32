// A catalog may have half a million values, so it goes to and from JSON a function at a time.
import type { Catalog } from "../../protocol/catalog.js";
import { fieldsOf, itemsOf, outlineOf } from "./json-outline.js";
import type { RunPiece } from "./pacer.js";

/** A text of this many characters is parsed in a few milliseconds, whatever it holds. */
const SHORT = 100_000;

/** Gives what `JSON.stringify` would. */
export async function stringifyCatalog(
  catalog: { functions: object[] },
  run: RunPiece,
): Promise<string> {
  const functions: string[] = [];
  for (const fn of catalog.functions) functions.push(await run(() => JSON.stringify(fn)));
  const rest = await run(() => JSON.stringify({ ...catalog, functions: [] }));
  // No text in the catalog can match, since its quotes are escaped.
  return rest.replace('"functions":[]', () => `"functions":[${functions.join(",")}]`);
}

export async function parseCatalog(json: string, run: RunPiece): Promise<Catalog> {
  if (json.length <= SHORT) return run(() => JSON.parse(json));
  const catalog: Record<string, unknown> = {};
  for (const [name, text] of await run(() => fieldsOf(outlineOf(json))))
    catalog[name] =
      name === "functions" ? await parseList(text, run) : await run(() => JSON.parse(text));
  return catalog as unknown as Catalog;
}

async function parseList(json: string, run: RunPiece): Promise<unknown[]> {
  const list: unknown[] = [];
  for (const item of itemsOf(await run(() => outlineOf(json))))
    list.push(await run(() => JSON.parse(item)));
  return list;
}
