// What site generators add to Markdown, as rules for markdown-it.
import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";

const COMMENT_START = "{/*";
const COMMENT_END = "*/}";

/** MkDocs' `!!! note`, `??? note` and `=== "Tab"`, whose content is indented below them. */
const BOX = /^(?:!!!|\?\?\?\+?|===[+!]?) +(\S.*)$/;
const BOX_INDENT = 4;

export function siteSyntax(markdown: MarkdownIt): void {
  const endsParagraph = { alt: ["paragraph"] };
  markdown.block.ruler.before("fence", "box", readBox, endsParagraph);
  markdown.block.ruler.before("fence", "comment", skipCommentLines, endsParagraph);
  markdown.inline.ruler.push("comment", skipComment);
}

/** For the blocks whose text markdown-it doesn't parse. */
export function withoutComments(text: string): string {
  return text.replace(/\{\/\*.*?(\*\/\}|$)/gs, "");
}

/** Without this, the content of a box would be read as code. */
function readBox(state: StateBlock, first: number, end: number, isProbe: boolean): boolean {
  const label = BOX.exec(lineAt(state, first))?.[1];
  if (!label || isProbe) return Boolean(label);
  const indent = (state.sCount[first] ?? 0) + BOX_INDENT;
  let next = first + 1;
  while (next < end && (state.isEmpty(next) || (state.sCount[next] ?? 0) >= indent)) next++;

  state.push("box_open", "div", 1).map = [first, next];
  Object.assign(state.push("inline", "", 0), { content: label, children: [] });
  const outerIndent = state.blkIndent;
  state.blkIndent = indent;
  state.md.block.tokenize(state, first + 1, next);
  state.blkIndent = outerIndent;
  state.push("box_close", "div", -1);
  state.line = next;
  return true;
}

/** An MDX comment that starts a line and goes on past it. It may hold whole sections. */
function skipCommentLines(
  state: StateBlock,
  first: number,
  end: number,
  isProbe: boolean,
): boolean {
  const line = lineAt(state, first);
  const isComment = line.startsWith(COMMENT_START) && !line.includes(COMMENT_END);
  if (!isComment || isProbe) return isComment;
  let last = first;
  while (last < end - 1 && !lineAt(state, last).includes(COMMENT_END)) last++;
  state.line = last + 1;
  Object.assign(state.push("comment", "", 0), { hidden: true, map: [first, state.line] });
  return true;
}

/** An MDX comment within a paragraph or a heading. */
function skipComment(state: StateInline): boolean {
  if (!state.src.startsWith(COMMENT_START, state.pos)) return false;
  const end = state.src.indexOf(COMMENT_END, state.pos);
  if (end < 0 || end >= state.posMax) return false;
  state.pos = end + COMMENT_END.length;
  return true;
}

function lineAt({ src, bMarks, tShift, eMarks }: StateBlock, line: number): string {
  return src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line]);
}
