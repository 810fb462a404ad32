// `JSON.parse` can't pause, and half a million values take it several tenths of a second. These
// functions take a JSON text apart without parsing it, so that its members can be parsed one by one.

const QUOTE = '"'.charCodeAt(0);
const BACKSLASH = "\\".charCodeAt(0);
const COMMA = ",".charCodeAt(0);
const OPEN_LIST = "[".charCodeAt(0);
const CLOSE_LIST = "]".charCodeAt(0);
const OPEN_OBJECT = "{".charCodeAt(0);
const CLOSE_OBJECT = "}".charCodeAt(0);

export interface Outline {
  /** The text, without the blanks around it. */
  json: string;
  /** Its opening brackets and commas: about one for each value in it. */
  values: number;
  /** How deep it nests. */
  levels: number;
  /** Where the commas of the outermost list or object are. */
  commas: number[];
}

/** It takes any text, valid or not, and stops reading once it has counted more than `mostValues`. */
export function outlineOf(text: string, mostValues = Infinity): Outline {
  const json = text.trim();
  const commas: number[] = [];
  let values = 0;
  let levels = 0;
  let level = 0;
  for (let index = 0; index < json.length && values <= mostValues; index++) {
    const code = json.charCodeAt(index);
    if (code === QUOTE) {
      index = endOfString(json, index);
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      values++;
      levels = Math.max(levels, ++level);
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) {
      level--;
    } else if (code === COMMA) {
      values++;
      if (level === 1) commas.push(index);
    }
  }
  return { json, values, levels, commas };
}

/** Where the quote is that closes the one at `start`. */
function endOfString(json: string, start: number): number {
  let index = start + 1;
  for (; index < json.length; index++) {
    const code = json.charCodeAt(index);
    if (code === QUOTE) break;
    if (code === BACKSLASH) index++;
  }
  return index;
}

export function isList({ json }: Outline): boolean {
  return json.startsWith("[") && json.endsWith("]");
}

export function isRecord({ json }: Outline): boolean {
  return json.startsWith("{") && json.endsWith("}");
}

/** The texts between the commas of a list or an object. */
export function* itemsOf({ json, commas }: Outline): Generator<string> {
  if (commas.length === 0 && json.slice(1, -1).trim() === "") return;
  let start = 1;
  for (const end of [...commas, json.length - 1]) {
    yield json.slice(start, end);
    start = end + 1;
  }
}

/** The key of an object's item, and the text of its value. Throws a `SyntaxError` for a bad key. */
export function splitField(item: string): [key: string, value: string] {
  const colon = item.indexOf(":", endOfString(item, item.indexOf('"')));
  const key: unknown = colon < 0 ? undefined : JSON.parse(item.slice(0, colon));
  if (typeof key !== "string") throw new SyntaxError("A member of an object has no key.");
  return [key, item.slice(colon + 1)];
}

/** The same for all of an object's items. */
export function fieldsOf(outline: Outline): Map<string, string> {
  return new Map(Array.from(itemsOf(outline), splitField));
}
