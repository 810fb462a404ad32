import { estimateTokens } from "../../base/estimate-tokens.js";
import { isHidden } from "./hidden.js";
import { linesInView } from "./in-view.js";
import type { PageNode } from "./page-node.js";
import { cleanText, cutText, quote } from "./page-text.js";
import { readTree } from "./read-tree.js";
import { resolveRef } from "./refs.js";
import { findMatches, withContext } from "./search-lines.js";
import { type Line, needsRef, printLine, toLines, VALUE_LENGTH } from "./snapshot.js";
import { textNodes } from "./text-runs.js";

export interface ReadPageArguments {
  /** Reads only this element, in more detail. */
  ref?: string;
  /** Reads only the lines that have these words, and what is around them. */
  query?: string;
  /** Which page of a long reading, from 1. */
  page?: number;
}

/** The most tokens in one page of a reading, by our estimate, which errs high. */
const PAGE_TOKENS = 6000;

/** A reading stays in the history, so a page that takes more than this is first cut to the view. */
const WHOLE_TOKENS = 3000;

/** What a line's dash, indent and ref add to its text. */
const LINE_TOKENS = 8;

const MOST_INDENTS = 20;

/** The title and the path. A query string is left out, since it may hold a token or a password. */
export function describeLocation(): string {
  const route = /^#!?\/[^?&=]*/.exec(location.hash)?.[0] ?? "";
  const path = cutText(cleanText(location.pathname + route), 200);
  return `Page ${quote(cutText(cleanText(document.title), 200))} at ${quote(path)}`;
}

function costOf(line: Line): number {
  return estimateTokens(line.text) + LINE_TOKENS;
}

function splitIntoPages(lines: Line[]): Line[][] {
  let page: Line[] = [];
  const pages = [page];
  let tokens = 0;
  for (const line of lines) {
    const cost = costOf(line);
    // A row stays with its controls, unless it alone would overfill the page.
    const limit = line.parent?.node.role === "row" ? PAGE_TOKENS * 1.1 : PAGE_TOKENS;
    if (tokens + cost > limit && page.length > 0) {
      page = [];
      pages.push(page);
      tokens = 0;
    }
    page.push(line);
    tokens += cost;
  }
  return pages;
}

/** Prints lines, each beneath all that it is in. */
function printLines(lines: Line[], hasRef = (_line: Line) => false): string[] {
  const printed = new Map<Line, string>();
  const print = (line: Line) => {
    if (printed.has(line)) return;
    if (line.parent) print(line.parent);
    const indent = "  ".repeat(Math.min(line.depth, MOST_INDENTS));
    printed.set(line, indent + printLine(line, needsRef(line.node) || hasRef(line)));
  };
  lines.forEach(print);
  return [...printed.values()];
}

function pick(pages: Line[][], page: number): Line[] {
  const lines = pages[page - 1];
  if (!lines) throw new Error(`There is no page ${page}. The last is page ${pages.length}.`);
  return lines;
}

function printPage(lines: Line[], page: number, hasRef: (line: Line) => boolean): string[] {
  const pages = splitIntoPages(lines);
  const printed = printLines(pick(pages, page), hasRef);
  if (pages.length === 1) return printed;
  const next = page < pages.length ? ` Pass page: ${page + 1} for more, or narrow the query.` : "";
  return [...printed, `Page ${page} of ${pages.length}.${next}`];
}

function fitsWhole(lines: Line[]): boolean {
  let tokens = 0;
  for (const line of lines) {
    tokens += costOf(line);
    if (tokens > WHOLE_TOKENS) return false;
  }
  return true;
}

/** Page 1 of a large page is what is in view. The others don't depend on how it is scrolled. */
function readAll(root: Element, page: number): string[] {
  const lines = toLines(readTree(root, false));
  if (lines.length === 0) return ["Nothing shows."];
  if (fitsWhole(lines)) return printLines(pick([lines], page));
  if (page === 1) {
    const [inView = []] = splitIntoPages(linesInView(lines));
    return [
      ...printLines(inView),
      "Cut to what is in view. Pass a query to search all of it, or page: 2 to read it from the top.",
    ];
  }
  const pages = [[], ...splitIntoPages(lines)];
  return [...printLines(pick(pages, page)), `Page ${page} of ${pages.length}.`];
}

function readMatches(top: Element, query: string, page: number): string[] {
  const lines = toLines(readTree(top, true));
  const matches = findMatches(lines, query);
  if (matches.length === 0) return ["No line matches the query. Try fewer or other words."];
  const matched = new Set(matches);
  return [
    matches.length === 1 ? "1 line matches:" : `${matches.length} lines match:`,
    ...printPage(withContext(lines, matches), page, (line) => matched.has(line)),
  ];
}

function unfoldLongValue(node: PageNode): PageNode {
  if (node.value.length <= VALUE_LENGTH) return node;
  const paragraphs = node.value.split("\n").map(cleanText).filter(Boolean);
  const texts = paragraphs.flatMap((text) => textNodes(text, node.element));
  return { ...node, value: "", children: [...texts, ...node.children] };
}

function readPart(top: Element, page: number): string[] {
  const lines = toLines(readTree(top, true).map(unfoldLongValue));
  return lines.length > 0 ? printPage(lines, page, () => true) : ["Nothing shows."];
}

/** The page as the model reads it. Throws an error for the model if a ref or page doesn't exist. */
export function readPage(
  { ref, query, page = 1 }: ReadPageArguments = {},
  root: Element = document.documentElement,
): string {
  const top = ref ? resolveRef(ref, root) : root;
  if (ref && isHidden(top))
    throw new Error(`The element ${ref} is hidden now. Read the page again.`);
  let body: string[];
  if (query?.trim()) body = readMatches(top, query, page);
  else body = ref ? readPart(top, page) : readAll(top, page);
  return [describeLocation(), ...body].join("\n");
}
