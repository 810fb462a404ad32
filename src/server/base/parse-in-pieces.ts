import { isList, isRecord, itemsOf, outlineOf, splitField } from "./json-outline.js";
import type { RunPiece } from "./pacer.js";

/** This many values are parsed in about 20 ms at the worst. */
const PIECE_VALUES = 30_000;

/** Gives what `JSON.parse` would, but takes a large list or object member by member. */
export async function parseInPieces(
  json: string,
  run: RunPiece,
  pieceValues = PIECE_VALUES,
): Promise<unknown> {
  const outline = json.length > pieceValues ? await run(() => outlineOf(json)) : undefined;
  if (!outline || outline.values <= pieceValues) return run(() => JSON.parse(json));

  if (isList(outline)) {
    const list: unknown[] = [];
    for (const item of itemsOf(outline)) list.push(await parseInPieces(item, run, pieceValues));
    return list;
  }
  if (!isRecord(outline)) throw new SyntaxError("A list or an object isn't closed.");
  const object = {};
  for (const item of itemsOf(outline)) {
    const [key, text] = await run(() => splitField(item));
    const value = await parseInPieces(text, run, pieceValues);
    // An assignment would take the key `__proto__` for the object's prototype.
    const field = { value, enumerable: true, writable: true, configurable: true };
    await run(() => Object.defineProperty(object, key, field));
  }
  return object;
}
