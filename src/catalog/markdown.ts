import { shorten } from "../base/text.js";

/** Markdown's punctuation, the `&` of an entity, and an underscore at the edge of a word. */
const INLINE_MARKUP = /[\\`*[\]<|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** What would make a line a heading, a quote, a list item or a table's rule. */
const BLOCK_START = /^[#>+=:-]/;
const NUMBERED_ITEM = /^(\d+)([.)])(?= |$)/;

/** `text` on one line, ending in an ellipsis if it had more than `characters`. */
export function oneLine(text: string, characters = Number.POSITIVE_INFINITY): string {
  // The text may have megabytes, and this many words are already more than fits.
  const mostWords = Math.min(characters, text.length) + 2;
  const words = text.split(/[\s\p{Cc}]+/u, mostWords);
  const line = words.join(" ").trim();
  const start = shorten(line, characters);
  return start === line ? line : `${start.trimEnd()}…`;
}

/** One line of Markdown that reads as `text` in a paragraph, a list or a table cell. */
export function plainText(text: string, characters?: number): string {
  return oneLine(text, characters)
    .replace(INLINE_MARKUP, "\\$&")
    .replace(BLOCK_START, "\\$&")
    .replace(NUMBERED_ITEM, "$1\\$2");
}

/** A code span that is safe in a table cell too. */
export function codeSpan(text: string): string {
  // Parsers disagree on whether a bar after a backslash ends a cell.
  if (text === "" || text.includes("\\|")) return plainText(text);
  const ticks = backticksAround(text, 1);
  const padding = ticks.length > 1 ? " " : "";
  const content = text.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replaceAll("|", "\\|");
  return `${ticks}${padding}${content}${padding}${ticks}`;
}

export function codeBlock(language: string, code: string): string {
  const fence = backticksAround(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** `text` as it may stand inside a block comment. */
export function commentText(text: string): string {
  return text.replaceAll("*/", "*\\/");
}

function backticksAround(text: string, least: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}
