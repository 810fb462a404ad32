/** Reads a flag. Frameworks pass on a bare attribute as an empty text, which means true. */
export function isOn(value: unknown): boolean {
  return value === "" || Boolean(value);
}
