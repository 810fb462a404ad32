import { isAlias, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import type { Json, JsonObject } from "../../base/json.js";
import { readTextFile } from "../read-text-file.js";

export interface ExpectedCall {
  name: string;
  /** Only the arguments named here are compared. */
  arguments: JsonObject;
}

export interface PastCall {
  name: string;
  arguments: JsonObject;
  result?: Json;
  /** In place of `result`, if it failed. */
  error?: string;
}

/** An earlier exchange of a case's conversation. */
export interface PastTurn {
  request: string;
  context?: JsonObject;
  calls?: PastCall[];
  answer?: string;
}

export interface Case {
  request: string;
  /** Empty when the right answer is no call. */
  calls: ExpectedCall[];
  /** The page's context for this request, by key. */
  context?: JsonObject;
  /** What was said before the request, oldest first. */
  history?: PastTurn[];
  /** The date and time that the model is told, in place of the real ones. */
  now?: string;
}

export interface CaseFile {
  /** Paths of modules, relative to the file, and declarations written in place. */
  functions: (string | JsonObject)[];
  persona?: string;
  /** What a function answers, by its name, in place of running. */
  results: JsonObject;
  cases: Case[];
}

const object = z.record(z.string(), z.custom<Json>());
const text = z.string().trim().min(1);

/** A list of one may be written as just that item. */
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess(
    (value) => value && [value].flat(),
    z.array(item, { error: "is missing. For none, write []" }),
  );

/** A call without arguments may be written as just its name. */
const expectedCall = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  z.strictObject({ name: text, arguments: object.nullish().transform((args) => args ?? {}) }),
);

const pastCall = z.strictObject({
  name: text,
  arguments: object.nullish().transform((args) => args ?? {}),
  result: z.custom<Json>().optional(),
  error: text.optional(),
});

const pastTurn = z.strictObject({
  request: text,
  context: object.optional(),
  calls: listOf(pastCall).optional(),
  answer: z.string().optional(),
});

const caseFile = z.strictObject({
  functions: listOf(z.union([text, object])),
  persona: z.string().optional(),
  results: object.default({}),
  cases: z
    .array(
      z.strictObject({
        request: text,
        calls: listOf(expectedCall),
        context: object.optional(),
        history: listOf(pastTurn).optional(),
        now: text.optional(),
      }),
    )
    .min(1),
});

/** Common slips in pasted text. The parser's own error for each would point to another cause. */
const SLIPS: [RegExp, string][] = [
  [/^```/m, "remove the Markdown fence (```)."],
  [/(?<=^[ \t]*)(\/\/|\/\*)/m, "a comment must start with #."],
  [/(?<=^ *|:|-)\u00a0/m, "replace the no-break space with a plain one."],
];

/** Reads a case file, in YAML or JSON. Throws naming the line of what is wrong. */
export function readCaseFile(path: string): CaseFile {
  const lineCounter = new LineCounter();
  const source = readTextFile(path);
  if (!source.trim()) throw new Error(`${path} is empty. It needs "functions" and "cases".`);
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const refuse = (offset: number, problem: string): never => {
    throw new Error(`${path}, line ${lineCounter.linePos(offset).line}: ${problem}`);
  };

  const [error] = document.errors;
  if (error) {
    const slip = SLIPS.find(([pattern]) => pattern.test(source));
    refuse(slip ? source.search(slip[0]) : error.pos[0], slip?.[1] ?? error.message);
  }
  visit(document, (_key, node) => {
    if (isAlias(node) && !node.resolve(document)) {
      refuse(
        node.range?.[0] ?? 0,
        `"*${node.source}" would be read as a reference to an anchor. Put the text in quotes.`,
      );
    }
    if (!isScalar(node) || node.type !== "PLAIN") return;
    // In `request: Refund order #12`, YAML takes the number for a comment.
    if (/^\S/.test(node.comment ?? "")) {
      refuse(
        node.range?.[0] ?? 0,
        `"#${node.comment}" would be read as a comment. Put the text in quotes.`,
      );
    }
    if (/^[“‘„]/.test(node.source ?? ""))
      refuse(node.range?.[0] ?? 0, 'use straight quotes ("), not curly ones.');
  });

  const result = caseFile.safeParse(document.toJS());
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key is the cause, and the missing one only its effect.
  const { path: place = [], message = "" } =
    issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0] ?? {};
  const nodes = place.map(
    (_, index) =>
      document.getIn(place.slice(0, index + 1), true) as { range?: number[] } | undefined,
  );
  return refuse(
    nodes.findLast((node) => node?.range)?.range?.[0] ?? 0,
    `${place.join(".") || "the file"}: ${message}`,
  );
}
