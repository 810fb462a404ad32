// The end of a streaming reply is often half a piece of syntax, such as `**bo` or a table's first
// row. Drawn as it stands, it would show marks that vanish a moment later. So what is undecided is
// held back, and what is almost sure to be closed is closed early. A finished reply skips all this.

import type { Env, Token } from "markdown-it";
import { parser } from "./parser.js";

/** A mark that is still unclosed after this many characters is taken for plain text. */
const LONGEST_WAIT = 160;

/** So far only what may start a list item, task, quote, heading, rule, fence or table. */
const UNDECIDED_LINE = /^[\s\d>#*+\-_=~`|:.)]*(\[[ xX]?\]?\s*)?$/;
const LINK_DEFINITION = /^\[[^\]]+\]:\s*(\S+\s*(["'(].*)?)?$/;

/** An escape, a code span (which may lack its end), a bare address, or a run of emphasis marks. */
const INLINE_SYNTAX =
  /\\.|(?<ticks>`+)(?!`)(?:.*?(?<!`)\k<ticks>(?!`)|(?<unclosedCode>.*))|:\/\/[^\s*`|]*|(?<marks>\*+|_+|~+)|(?<pipe>\|)/gs;

/** Half an entity, an autolink in angle brackets, or marks whose meaning the next character decides. */
const UNDECIDED_END = /(&#?\w{0,31}|<[\w.+-]*([:@][^\s<>]*)?|[*_~\\!]{1,6}|[\ud800-\udbff])$/;
/** `[label](half an address`. Either part may hold one level of its own brackets. */
const LINK_WITHOUT_END =
  /!?\[(?<label>(?:[^[\]]|\[[^[\]]*\])*)\]\((?:[^()]|\([^()]*\))*(?:\([^()]*)?$/;
/** `[text`, `[text]` or `[text][name`, which may be a link or only brackets. */
const BRACKETS_AT_END = /!?(\[[^[\]]*\])?\[[^[\]]*\]?$/;
const LONGEST_LINK = 1_000;
/** Bold or strikethrough that was opened, with no text in it yet. */
const OPENER_AT_END = /(?<!\S)(\*{2,3}|~~)$/;

/** Parses the last blocks of a reply that is still being written. */
export function parseUnfinished(source: string, env: Env): Token[] {
  const lineStart = source.lastIndexOf("\n") + 1;
  const lastLine = source.slice(lineStart);
  const isUndecided = lastLine.length < LONGEST_WAIT * 4 && UNDECIDED_LINE.test(lastLine);
  const decided = isUndecided ? source.slice(0, lineStart) : source;
  return parseWithEnd(decided, env, (text, isParagraph) =>
    closeInline(isParagraph ? withoutUndecidedBlock(text) : text, withoutUndecided),
  );
}

/** Parses the last blocks of a reply that was cut off. Nothing more will come, so no text waits. */
export function parseCut(source: string, env: Env): Token[] {
  return parseWithEnd(source, env, (text) =>
    closeInline(text, (closed) => closed.replace(OPENER_AT_END, "")),
  );
}

/** `mendEnd` rewrites the text of the last block, if that block is still open. */
function parseWithEnd(
  source: string,
  env: Env,
  mendEnd: (text: string, isParagraph: boolean) => string,
): Token[] {
  const tokens: Token[] = [];
  parser.block.parse(source, parser, env, tokens);
  const index = tokens.findLastIndex(({ content }) => content !== "");
  const [block, last] = [tokens[index - 1], tokens[index]];
  if (last?.type === "inline") {
    const isParagraph = block?.type === "paragraph_open";
    // A paragraph ends with a blank line, and a heading or a table's row with its own line.
    const hasEnded = isParagraph ? /\n[ \t>]*\n$/.test(source) : source.endsWith("\n");
    // An empty block of code, a rule or a definition may already have come after it.
    const isFollowed = tokens.slice(index + 1).some(({ map }) => map !== null);
    if (!hasEnded && !isFollowed) last.content = mendEnd(last.content, isParagraph);
  }

  // The rest of the usual pipeline, which parses the text inside each block.
  const state = new parser.core.State("", parser, env);
  state.tokens = tokens;
  parser.core.process(state);
  return state.tokens;
}

/** A paragraph's last line may yet turn out to be a link's definition or a table's header. */
function withoutUndecidedBlock(text: string): string {
  const lineStart = text.lastIndexOf("\n") + 1;
  const line = text.slice(lineStart);
  if (line.length > LONGEST_LINK) return text;
  if (LINK_DEFINITION.test(line)) return text.slice(0, lineStart);
  const pipe = [...line.matchAll(INLINE_SYNTAX)].find(({ groups }) => groups?.pipe);
  return pipe ? text.slice(0, lineStart + pipe.index).trimEnd() : text;
}

/** Closes open code, lets `shorten` take off the end, and closes the emphasis of what is left. */
function closeInline(text: string, shorten: (text: string) => string): string {
  const last = [...text.matchAll(INLINE_SYNTAX)].at(-1);
  const { ticks = "", unclosedCode } = last?.groups ?? {};
  if (last && unclosedCode !== undefined) {
    const code = unclosedCode.replace(/`{1,8}$/, "");
    const closed = text.slice(0, last.index) + (code.trim() ? ticks + code + ticks : "");
    return closeEmphasis(shorten(closed));
  }
  return closeEmphasis(shorten(text));
}

function withoutUndecided(text: string): string {
  const decided = withoutUndecidedEnd(text);
  // An underscore starts a name such as `_id` as often as it starts emphasis, so wait and see.
  const doubtful = openEmphasis(decided).find(
    ({ marks, index }) => marks[0] === "_" && decided.length - index < LONGEST_WAIT,
  );
  return decided.slice(0, doubtful?.index);
}

function withoutUndecidedEnd(text: string): string {
  // Brackets in code or after a backslash are no syntax, so the search is in a copy without them.
  const masked = text.replace(INLINE_SYNTAX, (syntax) =>
    /^[`\\]/.test(syntax) ? "x".repeat(syntax.length) : syntax,
  );
  const start = Math.max(0, text.length - LONGEST_LINK);
  const end = masked.slice(start);

  const link = LINK_WITHOUT_END.exec(end);
  if (link) {
    const labelStart = text.indexOf("[", start + link.index) + 1;
    const label = text.slice(labelStart, labelStart + (link.groups?.label?.length ?? 0));
    return text.slice(0, start + link.index) + label;
  }
  const brackets = BRACKETS_AT_END.exec(end);
  const undecided = brackets && brackets[0].length < LONGEST_WAIT ? brackets : undefined;
  const decided = end.slice(0, undecided?.index).replace(UNDECIDED_END, "");
  return text.slice(0, start + decided.length);
}

function closeEmphasis(text: string): string {
  const closers = openEmphasis(text)
    .map(({ marks }) => marks)
    .filter((marks) => marks[0] !== "_");
  return text.trimEnd() + closers.reverse().join("");
}

/** The marks that have opened emphasis and lack their end. `3*17`, `*.js` and `~5` aren't such. */
function openEmphasis(text: string): { marks: string; index: number }[] {
  const open: { marks: string; index: number }[] = [];
  for (const { groups, index } of text.matchAll(INLINE_SYNTAX)) {
    const marks = groups?.marks;
    if (!marks) continue;
    const before = text[index - 1] ?? " ";
    const after = text[index + marks.length] ?? " ";
    const innermost = open.at(-1);
    if (/\d/.test(before) && /\d/.test(after)) continue;
    // Inside a word, `_` is part of a name, and CommonMark never pairs a single mark with a double.
    const isMismatch = marks.length + (innermost?.marks.length ?? 0) === 3;
    if (/\w/.test(before) && /\w/.test(after) && (marks[0] === "_" || isMismatch)) continue;
    if (innermost?.marks[0] === marks[0] && /\S/.test(before)) close(open, marks);
    else if (opensEmphasis(marks, before, after)) open.push({ marks, index });
  }
  return open;
}

function opensEmphasis(marks: string, before: string, after: string): boolean {
  if (/\s/.test(after) || marks === "~") return false;
  if (marks.length > 1) return true;
  return !/[\p{L}\p{N})]/u.test(before) && /[\p{L}\p{N}"“`[]/u.test(after);
}

/** Takes `marks` off the innermost openers. `***` closes both a `*` and a `**`. */
function close(open: { marks: string }[], marks: string): void {
  for (const mark of marks) {
    const innermost = open.at(-1);
    if (!innermost?.marks.startsWith(mark)) return;
    innermost.marks = innermost.marks.slice(1);
    if (innermost.marks === "") open.pop();
  }
}
