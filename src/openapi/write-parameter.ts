// A parameter's value as text, by "Style Values" in the OpenAPI specification, and RFC 6570 behind it.
import { isObject, type Json } from "../base/json.js";
import { wellFormed } from "../base/text.js";
import type { Style } from "./document.js";
import { INTEGER_MARK, stringifyExactly } from "./large-integers.js";

type Encode = (text: string) => string;

/** A name and a value of a query or a form, both encoded. */
export type Pair = [name: string, value: string];

/** `tabDelimited` is our name for Swagger 2.0's `tsv`. */
const DELIMITERS: Record<string, string> = {
  spaceDelimited: " ",
  pipeDelimited: "|",
  tabDelimited: "\t",
};

/** Leaves only what RFC 3986 calls unreserved. */
function percentEncode(text: string): string {
  return encodeURIComponent(wellFormed(text)).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** For `allowReserved`. What would end the value or change its meaning in a query stays encoded. */
function encodeAllButReserved(text: string): string {
  return percentEncode(text).replace(/%(21|24|27|28|29|2A|2C|2F|3A|3F|40)/g, decodeURIComponent);
}

/** The styles say nothing of lists and objects inside a value, so those are JSON. */
export function asText(value: Json): string {
  if (value === null) return "";
  return typeof value === "string" ? value.replace(INTEGER_MARK, "") : stringifyExactly(value);
}

/** A value's pieces, encoded: its items, or its keys and values, or itself alone. */
function piecesOf(value: Json, explode: boolean, encode: Encode): string[] {
  if (!isObject(value)) return [value].flat().map((item) => encode(asText(item as Json)));
  const entries = Object.entries(value).map(([key, item]) => [encode(key), encode(asText(item))]);
  return explode ? entries.map((entry) => entry.join("=")) : entries.flat();
}

function delimiterOf(style: string, encode: Encode): string {
  const delimiter = DELIMITERS[style];
  return delimiter ? encode(delimiter) : ",";
}

export function writeHeader(value: Json, { style = "simple", explode = false }: Style): string {
  return piecesOf(value, explode, String).join(delimiterOf(style, String));
}

export function writePathValue(name: string, value: Json, options: Style): string {
  const { style = "simple", explode = false } = options;
  const pieces = piecesOf(value, explode, percentEncode);
  if (style === "label") return `.${pieces.join(explode ? "." : ",")}`;
  if (style !== "matrix") return pieces.join(delimiterOf(style, percentEncode));

  const named = (text: string): string => `;${percentEncode(name)}${text && `=${text}`}`;
  if (!explode) return named(pieces.join(","));
  return pieces.map((piece) => (isObject(value) ? `;${piece}` : named(piece))).join("");
}

/** For a query or a form. `encode` is for a multipart body, whose fields aren't percent-encoded. */
export function writePairs(
  name: string,
  value: Json,
  { style = "form", explode = style === "form", allowReserved }: Style,
  encode: Encode = percentEncode,
): Pair[] {
  const encodeValue = allowReserved && encode === percentEncode ? encodeAllButReserved : encode;
  const pair = (key: string, item: Json): Pair => [encode(key), encodeValue(asText(item))];

  if (style === "deepObject") return flatten(name, value).map(([key, item]) => pair(key, item));
  if (typeof value !== "object" || value === null) return [pair(name, value)];
  if (explode && Array.isArray(value)) return value.map((item) => pair(name, item));
  if (explode) {
    return Object.entries(value).flatMap(([key, item]) =>
      item === null ? [] : [item].flat().map((one) => pair(key, one)),
    );
  }
  const pieces = piecesOf(value, false, encodeValue);
  return pieces.length > 0 ? [[encode(name), pieces.join(delimiterOf(style, encode))]] : [];
}

/** The specification has only `a[b]`. Deeper values go on as `a[b][0][c]`, which servers read. */
function flatten(name: string, value: Json): [string, Json][] {
  if (typeof value !== "object" || value === null) return [[name, value]];
  return Object.entries(value).flatMap(([key, item]) => flatten(`${name}[${key}]`, item));
}

export function joinPairs(pairs: Pair[]): string {
  return pairs.map((pair) => pair.join("=")).join("&");
}
