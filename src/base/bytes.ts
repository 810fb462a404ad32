export function countBytes(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The longest start of `text` that fits in `bytes` of UTF-8. */
export function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}
