/** Counts code points, so that an emoji is one character. */
export function countCharacters(text: string): number {
  return text.replace(/[\u{10000}-\u{10FFFF}]/gu, "_").length;
}

/** The first `characters` code points of `text`. */
export function shorten(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return [...text.slice(0, characters * 2)].slice(0, characters).join("");
}

export function countBytes(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The longest start of `text` that fits in `bytes` of UTF-8. */
export function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** A deliberately high guess at a model's token count, for budgets. No tokenizer is loaded. */
export function estimateTokens(text: string): number {
  return Math.ceil(countBytes(text) / 3);
}
