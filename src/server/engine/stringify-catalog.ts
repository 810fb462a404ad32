import type { RunPiece } from "../base/pacer.js";

/** Gives what `JSON.stringify` would, a function at a time: a catalog may have half a million values. */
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
