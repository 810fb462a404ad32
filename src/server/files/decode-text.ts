import type { RunPiece } from "../base/pacer.js";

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
 * A file's text with no byte order mark. Undefined if it isn't text, or is in an older encoding:
 * those can't be told apart, and a wrong guess would change names without a sign.
 */
export function decodeBytes(bytes: Buffer): string | undefined {
  const encoding = MARKED_ENCODINGS.get(bytes.toString("hex", 0, 2)) ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return CONTROL_CHARACTER.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/** The same with LF line ends, in one go. */
export function decodeText(bytes: Buffer): string | undefined {
  const text = decodeBytes(bytes);
  return text && linesOf(text).join("\n");
}

/** Turns every kind of line end into LF, and counts them. */
export async function withLineFeeds(
  given: string,
  run: RunPiece,
): Promise<{ text: string; lineEnds: number }> {
  let text = "";
  let lineEnds = 0;
  for (let start = 0; start < given.length; ) {
    let end = start + PIECE_CHARACTERS;
    // Not between the halves of a CRLF.
    if (given[end] === "\n") end++;
    await run(() => {
      const lines = linesOf(given.slice(start, end));
      text += lines.join("\n");
      lineEnds += lines.length - 1;
    });
    start = end;
  }
  return { text, lineEnds };
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}
