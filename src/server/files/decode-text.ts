import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";

export type Decoded =
  { text: string; guessedEncoding?: string } | { problem: "not-text" | "unknown-encoding" };

/** No text has these. Tabs, line ends, form feeds, a terminal's escapes and separators pass. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const CONTROL_CHARACTER = /[\x00-\x06\x0e-\x19]/;

/**
 * In Western text, letters with accents stand among plain ones. A long run of them is another
 * alphabet, and a pair such as `Ã©` is UTF-8 with some other encoding mixed in.
 */
const NOT_WESTERN =
  /[\x80-\xff]{5}|[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\x81\x8d\x8f\x90\x9d]/;

/** The text of a file as editors and spreadsheets save it, with no byte order mark and LF line ends. */
export function decodeText(bytes: Buffer): Decoded {
  const encoding = encodingOf(bytes);
  // Node's own decoder takes Windows-1252 for Latin-1 in some versions, and so loses the euro sign.
  const text = iconv.decode(bytes, encoding);
  if (CONTROL_CHARACTER.test(text)) return { problem: "not-text" };
  const isGuess = encoding === "Windows-1252";
  if (isGuess && NOT_WESTERN.test(bytes.toString("latin1"))) return { problem: "unknown-encoding" };
  return { text: text.replace(/\r\n?/g, "\n"), guessedEncoding: isGuess ? encoding : undefined };
}

/** The names without a byte order leave that to the decoder. */
function encodingOf(bytes: Buffer): "UTF-8" | "UTF-16" | "UTF-32" | "Windows-1252" {
  const start = bytes.toString("hex", 0, 4);
  if (start === "fffe0000" || start === "0000feff") return "UTF-32";
  if (/^(fffe|feff|00..00|..00..00)/.test(start)) return "UTF-16";
  return isUtf8(bytes) ? "UTF-8" : "Windows-1252";
}
