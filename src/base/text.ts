/** Counts code points, so that an emoji is one character. */
export function countCharacters(text: string): number {
  return text.replace(/[\u{10000}-\u{10FFFF}]/gu, "_").length;
}

/** The first `characters` code points of `text`. */
export function shorten(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return [...text.slice(0, characters * 2)].slice(0, characters).join("");
}

/**
 * Replaces each half of a surrogate pair that stands alone, as `slice` leaves of an emoji. Vendors
 * refuse a request that holds one.
 */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** A copy of a JSON value in which every string and key is well formed. */
export function wellFormedJson<Value>(value: Value): Value {
  if (typeof value === "string") return wellFormed(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(wellFormedJson) as Value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [wellFormed(key), wellFormedJson(item)]),
  ) as Value;
}

export function countBytes(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The longest start of `text` that fits in `bytes` of UTF-8. */
export function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** What a tokenizer tends to make one token of. */
const PIECE = new RegExp(
  [
    /(.)\1\1/, // Part of a run of one character
    /[A-Z]?[a-z]{1,8}|[A-Z]{1,2}|\d{1,2}/, // A word or a part of one, or digits
    /\/[*/]|\*\/,?|\?:/, // The punctuation of signatures
    /\\?"[:,]\\?"|[{,]"|"[:,}]/, // The punctuation of JSON
    /[^ ]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

/** What makes a piece cost more: letters that spell no word, a number's own space, rare symbols. */
const SURCHARGE = /(?!(.)\1)(?:[b-df-hj-np-tv-xz]{3}|[jqxz])| \d|[\ud800-\udfff]/gi;

/**
 * A slightly high guess at a model's token count, with no tokenizer loaded. Ids and generated names
 * cost three times as much per byte as prose does, so a count of bytes can't serve both.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  // Each `test` goes on from the last match, and the one that fails starts the pattern afresh.
  while (PIECE.test(text)) tokens++;
  while (SURCHARGE.test(text)) tokens++;
  return tokens;
}
