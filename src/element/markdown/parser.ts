import MarkdownIt, { type Delimiter, type StateInline } from "markdown-it";

/** Marks a lone `~` among the delimiters, so that it never pairs with a `~~`. */
const LONE_TILDE = -1;
/** `*` or `**` between two digits. */
const TIMES_SIGN = /(?<=\d)\*{1,2}(?=\d)/y;

/** CommonMark with GitHub's tables and strikethrough. It reads HTML as text. */
export const parser = new MarkdownIt({ html: false });

// Which addresses may be followed is decided when the link is drawn.
parser.validateLink = () => true;
// The browser's `URL` then encodes the host's name. An IPv6 host needs its brackets as they are.
parser.normalizeLink = (address) =>
  address.includes("://[") ? address : parser.utils.lib.mdurl.encode(address);
// An address is shown as it was written, without decoding that could disguise its host.
parser.normalizeLinkText = (address) => address;

// CommonMark pairs the asterisks of "2*40 and 3*17", which would show as "240 and 317".
parser.inline.ruler.before("emphasis", "times_sign", (state, isLookingAhead) => {
  TIMES_SIGN.lastIndex = state.pos;
  const sign = TIMES_SIGN.exec(state.src)?.[0];
  if (!sign) return false;
  if (!isLookingAhead) state.pending += sign;
  state.pos += sign.length;
  return true;
});

// GitHub also strikes out `~this~`, which markdown-it leaves alone. Tildes inside a word stay
// text here, because "3~5 days or 10~20" is how many people write ranges.
parser.inline.ruler.after("strikethrough", "lone_tilde", (state, isLookingAhead) => {
  if (isLookingAhead || state.src[state.pos] !== "~") return false;
  const { can_open: open, can_close: close } = state.scanDelims(state.pos, false);
  state.push("text", "", 0).content = "~";
  const token = state.tokens.length - 1;
  state.delimiters.push({ marker: LONE_TILDE, length: 0, token, end: -1, open, close });
  state.pos++;
  return true;
});

parser.inline.ruler2.after("strikethrough", "lone_tilde", (state) => {
  strikeOutPairs(state, state.delimiters);
  // The text of each link has delimiters of its own.
  for (const meta of state.tokens_meta) strikeOutPairs(state, meta?.delimiters ?? []);
});

function strikeOutPairs({ tokens }: StateInline, delimiters: Delimiter[]): void {
  for (const opener of delimiters) {
    const closer = delimiters[opener.end];
    if (opener.marker !== LONE_TILDE || !closer) continue;
    const tag = { tag: "s", content: "" };
    Object.assign(tokens[opener.token] ?? {}, tag, { type: "s_open", nesting: 1 });
    Object.assign(tokens[closer.token] ?? {}, tag, { type: "s_close", nesting: -1 });
  }
}
