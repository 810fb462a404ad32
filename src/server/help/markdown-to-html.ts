import MarkdownIt from "markdown-it";
import { siteSyntax, withoutComments } from "./site-syntax.js";

const markdown = new MarkdownIt({ html: true }).use(siteSyntax);

/** A page is parsed this much at a time, so that a long one doesn't hold up the server. */
const PIECE_CHARACTERS = 16_000;
const LONGEST_FENCE = 20;

/** The lines of MDX that are code. */
const MDX_CODE = /^(import\s.*["'];?|import \{|export (const|default|function)\b.*)$/m;
/** Docusaurus takes imports in any page. */
const DOCUSAURUS_CODE = /^import .* from ["']@(theme|site)\//;

/** A page's HTML, in pieces that each end with a whole block where they can. */
export function* markdownToHtml(source: string, isMdx: boolean): Generator<string> {
  const code = isMdx ? MDX_CODE : DOCUSAURUS_CODE;
  const references = {};
  // On a Mac, the key that gives "#" often makes the space after it a no-break one.
  let rest = source.replace(/^(#{1,6})\u00a0/gm, "$1 ");
  while (rest !== "") {
    const piece = firstPiece(rest);
    const isLast = piece.length === rest.length;
    let tokens = markdown.parse(piece, references);
    rest = rest.slice(piece.length);

    // The last block may go on, so it is parsed again with the next piece.
    const lastIndex = tokens.findLastIndex(({ level, map }) => level === 0 && map);
    const last = tokens[lastIndex];
    if (!isLast && last?.map && lastIndex > 0) {
      rest = piece.split("\n").slice(last.map[0]).join("\n") + rest;
      tokens = tokens.slice(0, lastIndex);
    } else if (!isLast && last?.type === "fence" && isOpen(piece, last.markup)) {
      rest = `${last.markup.slice(0, LONGEST_FENCE)}\n${rest}`;
    }

    const shown = tokens.filter(
      ({ type, content }) => !(type === "inline" && content.search(code) === 0),
    );
    for (const token of shown) {
      // In MDX, indenting a line doesn't make it code.
      const isMarkup = token.type === "html_block" || (isMdx && token.type === "code_block");
      if (isMarkup) token.content = withoutComments(token.content);
    }
    yield markdown.renderer.render(shown, markdown.options, references);
  }
}

/** It ends with a line, unless that would leave it less than half full. */
function firstPiece(text: string): string {
  if (text.length <= PIECE_CHARACTERS) return text;
  const lineEnd = text.lastIndexOf("\n", PIECE_CHARACTERS - 1) + 1;
  return text.slice(0, lineEnd > PIECE_CHARACTERS / 2 ? lineEnd : PIECE_CHARACTERS);
}

function isOpen(codeBlock: string, fence: string): boolean {
  return !codeBlock.trimEnd().endsWith(`\n${fence}`);
}
