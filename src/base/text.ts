/** Counts code points, so that an emoji is one character. */
export function countCharacters(text: string): number {
  // Each of these takes two units. Removing them is many times faster than replacing them.
  return (text.length + text.replace(/[\u{10000}-\u{10FFFF}]/gu, "").length) / 2;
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
