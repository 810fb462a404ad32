// Looks for a text whose repeating makes a reader's time grow faster than its length. These are
// timed, so only `npm run fuzz` runs them.
import assert from "node:assert/strict";
import fc from "fast-check";
import { estimateTokens } from "../../src/base/estimate-tokens.js";
import { oneLine } from "../../src/catalog/markdown.js";
import { parseUnfinished } from "../../src/element/markdown/unfinished.js";
import { parseExactly } from "../../src/openapi/large-integers.js";
import { cleanName } from "../../src/server/files/inspect-file.js";
import { splitFrontMatter } from "../../src/server/help/front-matter.js";
import { markdownToHtml } from "../../src/server/help/markdown-to-html.js";
import { matchesPattern } from "../../src/server/http/origin-pattern.js";
import { StepPreview } from "../../src/server/loop/step-preview.js";
import { ThinkTagReader } from "../../src/server/models/think-tag-reader.js";
import { everyWord } from "../../src/server/search/search-terms.js";
import { WordIndex } from "../../src/server/search/word-index.js";
import { parseArguments } from "../../src/server/tools/parse-arguments.js";
import {
  AWKWARD,
  cut,
  FRONT_MATTER,
  HTML,
  MARKDOWN,
  type Properties,
  textOf,
  unlessRefused,
  WORDS,
} from "./inputs.js";
import { readHtml } from "./texts.js";

const SHORT = 3_000;
const LONGER = 8;

/** Linear time grows 8 times and quadratic time 64 times. */
const MOST_GROWTH = 30;

/** Shorter times are mostly noise. */
const LEAST_MS = 60;

const JSON_PIECES = [..."{}[]:,10.e- \\", '"', '"a"', '{"a":', '{"a":"'];

function cpuMs(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1_000;
}

function isLinear(pieces: string[], read: (text: string) => unknown): Properties[string] {
  const few = textOf(pieces, 3);
  return fc.property(few, few, few, (start, repeated, end) => {
    fc.pre(repeated !== "");
    const timeFor = (length: number): number =>
      cpuMs(() => read(start + repeated.repeat(length / repeated.length) + end));
    const first = timeFor(SHORT * LONGER);
    if (first < LEAST_MS) return;
    // Once more, in case the compiler or the collector took the time.
    const [long, short] = [Math.min(first, timeFor(SHORT * LONGER)), timeFor(SHORT)];
    assert(long < LEAST_MS || long < short * MOST_GROWTH, `${short} ms grew to ${long} ms`);
  });
}

export const GROWTH: Properties = {
  "think tags take linear time": isLinear(["<think>", "</think>", "<", " ", "\n", "a"], (text) => {
    const reader = new ThinkTagReader();
    for (const piece of cut(text, [1])) reader.read(piece);
  }),
  "arguments take linear time": isLinear(JSON_PIECES, (text) => parseArguments(text)),
  "half-written arguments take linear time": isLinear(JSON_PIECES, (json) => {
    const preview = new StepPreview();
    preview.writeCall({ id: "c", name: "f", json, direct: new Map() });
    preview.readCalls();
  }),
  "an API's JSON takes linear time": isLinear(JSON_PIECES, (text) =>
    unlessRefused(/JSON/, () => parseExactly(text)),
  ),
  "unfinished Markdown takes linear time": isLinear(MARKDOWN, (text) => parseUnfinished(text, {})),
  "a help page's Markdown takes linear time": isLinear(MARKDOWN, (text) =>
    readHtml(markdownToHtml(text, true)),
  ),
  "a help page's HTML takes linear time": isLinear(HTML, (text) => readHtml([text])),
  "front matter takes linear time": isLinear(FRONT_MATTER, (text) =>
    unlessRefused(/malformed/, () => splitFrontMatter(`---\n${text}\n---\n`)),
  ),
  "search terms take linear time": isLinear(WORDS, (text) => {
    const index = new WordIndex({ shares: 1, termsPerField: 5_000, vocabulary: 10_000 });
    index.add({ name: "", description: text, details: "" });
    index.search(text);
    everyWord(text, text.length);
  }),
  "names, origins and token counts take linear time": isLinear([...AWKWARD, ..."a.-*"], (text) => [
    cleanName(text),
    oneLine(text),
    estimateTokens(text),
    matchesPattern("https://*.example.com", `https://${text}.example.com`),
  ]),
};
