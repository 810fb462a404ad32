/** The bytes that a value takes when it is stored. */
export function jsonSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? null));
}
