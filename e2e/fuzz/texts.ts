import assert from "node:assert/strict";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { countBytes, cutToBytes } from "../../src/base/bytes.js";
import { countCharacters, shorten, wellFormed } from "../../src/base/text.js";
import { paginate } from "../../src/catalog/paginate.js";
import { parser } from "../../src/element/markdown/parser.js";
import { parseCut, parseUnfinished } from "../../src/element/markdown/unfinished.js";
import { decodeText } from "../../src/server/files/decode-text.js";
import { cleanName } from "../../src/server/files/inspect-file.js";
import { splitFrontMatter } from "../../src/server/help/front-matter.js";
import { type HtmlContent, HtmlReader } from "../../src/server/help/html-reader.js";
import { markdownToHtml } from "../../src/server/help/markdown-to-html.js";
import { passagesOf } from "../../src/server/help/passages.js";
import { readWords } from "../../src/server/search/search-terms.js";
import { WordIndex } from "../../src/server/search/word-index.js";
import {
  AWKWARD,
  anyText,
  cut,
  FRONT_MATTER,
  HTML,
  MARKDOWN,
  type Properties,
  pieceSizes,
  textOf,
  unlessRefused,
  WORDS,
} from "./inputs.js";

export function readHtml(pieces: Iterable<string>): HtmlContent {
  const reader = new HtmlReader();
  for (const piece of pieces) reader.write(piece);
  return reader.end();
}

const withoutSpace = (text: string): string => text.replace(/\s/g, "");

/** Up to some 60,000 characters, which a reader takes in several pieces. */
const longText = (pieces: string[]): fc.Arbitrary<string> =>
  fc
    .array(fc.tuple(textOf(pieces, 4), fc.nat(1_500)), { maxLength: 5 })
    .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(""));

const ENCODINGS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\uFEFF${text}`),
  (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
];

const BLOCKS = [
  "# Title\n",
  `${"Some words. ".repeat(20)}\n\n`,
  `- ${"item ".repeat(30)}\n- last\n\nText.\n\n`,
  `\`\`\`\n# no heading\n\n${"code\n".repeat(40)}\`\`\`\n`,
  `| a | b |\n|---|---|\n${"| 1 | 2 |\n".repeat(20)}\n`,
  `> ${"quoted ".repeat(30)}\n\n`,
  "Underlined\n===\n\n",
];

export const TEXTS: Properties = {
  "a text is cut between characters, to the most that fits": fc.property(
    anyText,
    fc.nat(20),
    (text, room) => {
      const characters = [...text];
      assert.equal(countCharacters(text), characters.length);
      assert.equal(shorten(text, room), characters.slice(0, room).join(""));
      const start = cutToBytes(text, room);
      const longer = characters.slice(0, countCharacters(start) + 1).join("");
      assert(text.startsWith(start) && Buffer.byteLength(start) <= room);
      assert(start === text || Buffer.byteLength(longer) > room);
    },
  ),

  "a file gives the same text in every encoding and with any line ends": fc.property(
    fc.array(
      textOf(
        AWKWARD.filter((piece) => !/[\r\n]/.test(piece)),
        5,
      ),
    ),
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.constantFrom(...ENCODINGS),
    // A text is decoded in pieces, and the longer start puts the lines where the first one ends.
    fc.constantFrom("", "a".repeat(65_530)),
    (lines, lineEnd, encode, start) =>
      assert(decodeText(encode(start + lines.join(lineEnd))) === start + lines.join("\n")),
  ),

  "a file's cleaned name is one short line with no folders": fc.property(
    longText([...AWKWARD, "a", ".", "/", "\u202e", "\ud83d"]),
    (given) => {
      const name = cleanName(given);
      assert.match(name, /^[^\\/\p{Control}\p{Bidi_Control}\p{Surrogate}]{1,200}$/u);
    },
  ),

  "a document's pages each fit in a result, and together are the document": fc.property(
    longText(["a", "\n", "字", "😀", "word word "]),
    (text) => {
      let joined = "";
      for (let number = 1; ; number++) {
        const page = paginate([{ text }], "/a.md", number);
        if (page === undefined) break;
        assert(countBytes(page) < 25_000 && wellFormed(page) === page);
        joined += page.replace(/^Page \d.*/, "");
      }
      assert.equal(joined.replaceAll("\n", ""), text.replaceAll("\n", ""));
    },
  ),

  "unfinished Markdown gives balanced tokens, and is the plain parse once its block has ended":
    fc.property(textOf(MARKDOWN), (text) => {
      for (const parse of [parseUnfinished, parseCut]) {
        const open = parse(text, {})
          .flatMap((token) => [token, ...(token.children ?? [])])
          .reduce((level, { nesting }) => level + nesting, 0);
        assert.equal(open, 0);
        const ended = `${text}\n\n`;
        assert.deepEqual(parse(ended, {}), parser.parse(ended, {}));
      }
    }),

  "a help page's HTML reads the same wherever it is cut": fc.property(
    textOf(HTML),
    pieceSizes,
    (html, sizes) => assert.deepEqual(readHtml(cut(html, sizes)), readHtml([html])),
  ),

  "a long Markdown page reads the same in pieces as whole": fc.property(
    textOf(BLOCKS, 200),
    (source) => {
      const pieces = [...markdownToHtml(source, false)];
      assert.equal(pieces.join(""), new MarkdownIt({ html: true }).render(source));
    },
  ),

  "a section's passages are short, well formed, and together its text": fc.property(
    fc.array(longText(["a", " ", ". ", "。", "\n", "😀"]), { maxLength: 3 }),
    (blocks) => {
      const sections = [{ level: 0, heading: "", anchor: undefined, blocks }];
      const page = { name: "a.md", title: "A", about: "", sections };
      const texts = Array.from(passagesOf(page), ({ text }) => text);
      for (const text of texts) assert(text.length <= 1_200 && wellFormed(text) === text);
      assert.equal(withoutSpace(texts.join("")), withoutSpace(blocks.join("")));
    },
  ),

  "front matter is taken off a page's start, or called malformed": fc.property(
    fc.constantFrom("---\n", "+++\n"),
    textOf(FRONT_MATTER, 10),
    fc.constantFrom("", "title: ", "draft: ", "title = "),
    (fence, fields, first) => {
      const text = `${fence}${first}${fields}\n${fence}Body`;
      const split = unlessRefused(/front matter is malformed/, () => splitFrontMatter(text));
      if (split) assert(text.endsWith(split.body) && split.body.endsWith("Body"));
    },
  ),

  "a text with any word that counts is found by itself, composed or not": fc.property(
    textOf(WORDS, 8),
    (text) => {
      const index = new WordIndex({ shares: 1, termsPerField: 1_000, vocabulary: 10_000 });
      index.add({ name: "", description: text, details: "" });
      const expected = readWords(text, 1_000, "query").words.length > 0 ? [0] : [];
      assert.deepEqual(index.search(text), expected);
      assert.deepEqual(index.search(text.normalize("NFD")), expected);
    },
  ),
};
