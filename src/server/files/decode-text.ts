/** By the byte order mark that a file starts with. Any other file must be UTF-8. */
const MARKED_ENCODINGS = new Map([
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
]);

/** No text has these. Tabs, line ends, form feeds, a terminal's escapes and separators pass. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const CONTROL_CHARACTER = /[\x00-\x06\x0e-\x19]/;

/** Replacing line ends takes far more time than decoding, so it is done this much at a time. */
const PIECE_CHARACTERS = 65_536;

/**
 * A file's text in pieces, with no byte order mark and LF line ends. Undefined if it isn't text, or is in
 * an older encoding: those can't be told apart, and a wrong guess would change names without a sign.
 */
export function decodeInPieces(bytes: Buffer): Generator<string> | undefined {
  const encoding = MARKED_ENCODINGS.get(bytes.toString("hex", 0, 2)) ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return CONTROL_CHARACTER.test(text) ? undefined : withLineFeeds(text);
  } catch {
    return undefined;
  }
}

/** The same in one go. */
export function decodeText(bytes: Buffer): string | undefined {
  const pieces = decodeInPieces(bytes);
  return pieces && [...pieces].join("");
}

function* withLineFeeds(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    let end = start + PIECE_CHARACTERS;
    // Not between the halves of a CRLF.
    if (text[end] === "\n") end++;
    yield text.slice(start, end).split(/\r\n?/).join("\n");
    start = end;
  }
}
