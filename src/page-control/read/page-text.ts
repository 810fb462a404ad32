import { shorten, wellFormed } from "../../base/text.js";
import { maskCardNumbers } from "./card-numbers.js";

/** Control characters, icon fonts' glyphs, and characters that a model reads but no person sees. */
const UNSEEN = /[^\P{Cc}\s]|\p{Co}|[\u00ad\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** A page's text as one line, with no card number in it. */
export function cleanText(text: string): string {
  const line = text.replace(UNSEEN, "").replace(/\s+/g, " ").trim();
  return maskCardNumbers(wellFormed(line));
}

/** The same for a field's value, whose spaces and line breaks matter. */
export function cleanValue(value: string): string {
  const spaced = value.replace(UNSEEN, "").replace(/[^\S\n\t]/g, " ");
  return maskCardNumbers(wellFormed(spaced));
}

export function cutText(text: string, characters: number): string {
  const start = shorten(text, characters);
  return start.length < text.length ? `${start}…` : text;
}

/** A JSON string in which not even a search for `[ref=` finds a ref. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/\[(?=\s*ref\s*=)/gi, "\\u005b");
}

/** Text for the end of a line. It is quoted only where it could be taken for something else. */
export function quoteIfNeeded(text: string): string {
  return /^["\s]|\s$|[\n\t]|\[\s*ref\s*=/i.test(text) ? quote(text) : text;
}

/** Texts that stand side by side, as `a | b`. An empty one keeps its place. */
export function joinCells(texts: string[]): string {
  const cells = texts.map((text) => (text.includes("|") ? quote(text) : text));
  return cells.join(" | ").replace(/ {2,}/g, " ").trim();
}
