import fc from "fast-check";
import type { Json } from "../../src/base/json.js";
import { resolveLimits } from "../../src/server/base/limits.js";
import { Throttle } from "../../src/server/quotas/throttle.js";

/** Properties by what they claim. */
export type Properties = Record<string, fc.IProperty<never> | fc.IAsyncProperty<never>>;

export const meter = new Throttle(resolveLimits({ busyMsPerMinute: 0 })).meter("anyone");

/** What text handling tends to get wrong. */
export const AWKWARD = [
  " ",
  "\n",
  "\r",
  "\t",
  "\\",
  '"',
  "%",
  "é",
  "e\u0301",
  "😀",
  "字",
  "\u2028",
];

/** Random characters hardly ever spell a parser's syntax, so its texts are made of pieces of that. */
export function textOf(pieces: string[], maxLength = 25): fc.Arbitrary<string> {
  return fc
    .array(fc.constantFrom(...pieces), { maxLength, size: "max" })
    .map((all) => all.join(""));
}

export const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  textOf([...AWKWARD, ..."a1.,;=&?#/+:[]{}", "__proto__", "%2F"], 8),
);

/** As it comes out of `JSON.parse`. */
export const anyJson: fc.Arbitrary<Json> = fc
  .jsonValue({ maxDepth: 3, stringUnit: fc.constantFrom(...AWKWARD, ..."a1{}") })
  .map((value) => JSON.parse(JSON.stringify(value)));

/** For `cut`. */
export const pieceSizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });

/** Cuts text or bytes into pieces of these sizes, over and over. */
export function cut<Whole extends string | Uint8Array>(whole: Whole, sizes: number[]): Whole[] {
  const pieces: Whole[] = [];
  for (let start = 0; start < whole.length; ) {
    const end = start + (sizes[pieces.length % sizes.length] as number);
    pieces.push(whole.slice(start, end) as Whole);
    start = end;
  }
  return pieces;
}

export function streamOf(chunks: Uint8Array[]): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
}

/** The result, or undefined if the work threw an error with such a message. Any other is thrown on. */
export function unlessRefused<Result>(message: RegExp, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Error && message.test(error.message)) return undefined;
    throw error;
  }
}

export const MARKDOWN = [
  ...["\n", "\n\n", " ", "    ", "a", "b c", "- ", "1. ", "> ", "# ", "---", "=", "```", "`", "\\"],
  ...[
    "*",
    "**",
    "_",
    "~~",
    "|",
    "-|-",
    "[",
    "]",
    "(",
    ")",
    "![",
    "]: ",
    "<",
    ">",
    "&",
    "://",
    "😀",
  ],
];

export const HTML = [
  ..."p h1 h2 ul ol li pre code table tr td main nav title script"
    .split(" ")
    .flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
  ...[
    '<a href="/x" id="y">',
    "</a>",
    "<br>",
    "<!--",
    "-->",
    "&amp;",
    "&",
    "<",
    " ",
    "\n",
    "a",
    "#",
  ],
];

export const FRONT_MATTER = [
  ...["---\n", "+++\n", "title", "draft", "tags", ": ", " = ", "true", '"a"', "[", "]", "{", "}"],
  ...["\n", " ", "# ", "&a ", "*a", "- ", "toString"],
];

export const WORDS = [
  ...[
    "the",
    "Invoice",
    "getHTTPUrl",
    "Rechnungen",
    "счета",
    "الفواتير",
    "请求",
    "を",
    "책을",
    "ภาษา",
  ],
  ...[
    "ß",
    "İ",
    "ﬁ",
    "ｶﾞ",
    "\u0301",
    "\u0640",
    "ال",
    "12",
    "²",
    "_",
    " ",
    "\ud83d",
    "constructor",
    "y",
  ],
];

export const NUMBER_TEXT = [..."0019.,- e+'٣٫１", "000", "\u00a0"];
