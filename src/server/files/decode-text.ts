/** By the byte order mark that a file starts with. Any other file must be UTF-8. */
const MARKED_ENCODINGS = new Map([
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
]);

/** No text has these. Tabs, line ends, form feeds, a terminal's escapes and separators pass. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const CONTROL_CHARACTER = /[\x00-\x06\x0e-\x19]/;

/**
 * A file's text, with no byte order mark and LF line ends. Undefined if it isn't text, or is in an
 * older encoding: those can't be told apart, and a wrong guess would change names without a sign.
 */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = MARKED_ENCODINGS.get(bytes.toString("hex", 0, 2)) ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return CONTROL_CHARACTER.test(text) ? undefined : text.replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}
