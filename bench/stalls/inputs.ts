// Inputs that come close to the default limits.
import { resolveLimits } from "../../src/server/base/limits.js";

export const LIMITS = resolveLimits();

export const VALUES = 0.98 * LIMITS.bodyValues;
export const FIELD_VALUES = 0.98 * LIMITS.fieldValues;
/** How many fields at their limit fill a body. */
export const FIELDS = Math.floor(LIMITS.bodyValues / LIMITS.fieldValues);
export const BODY_BYTES = 0.98 * LIMITS.bodyBytes;
export const TOKENS = LIMITS.outputTokens + LIMITS.reasoningTokens;

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: Math.floor(count) }, (_, index) => make(index));
}

const range = (first: number, count: number): string[] =>
  times(count, (index) => String.fromCodePoint(first + index));

export const ALPHABETS = {
  English: range(0x61, 26),
  German: [..."äöüßenrstchg"],
  Russian: range(0x430, 32),
  Arabic: range(0x628, 19),
  Chinese: range(0x4e00, 3_000),
  Korean: range(0xac00, 2_000),
};

let seed = 1;

function random(below: number): number {
  seed = (seed * 48_271) % (2 ** 31 - 1);
  return seed % below;
}

/** Words that hardly ever repeat, so that no cache of stems helps. */
export function words(bytes: number, alphabet = ALPHABETS.English): string {
  const bytesEach = 7 * Buffer.byteLength(alphabet[0] ?? "") + 1;
  const word = (): string => times(7, () => alphabet[random(alphabet.length)]).join("");
  return times(bytes / bytesEach, word).join(" ");
}

/** A text in which nearly every character must be escaped, replaced or counted apart. */
export function awkwardText(bytes: number): string {
  const piece = '*/\t<😀 "a\r\n\ud800';
  return piece.repeat(bytes / Buffer.byteLength(JSON.stringify(piece).slice(1, -1)));
}

export function objectOf(count: number, make: (index: number) => unknown): object {
  return Object.fromEntries(times(count, (index) => [`k${index.toString(36)}`, make(index)]));
}

let nextKey = Number.parseInt("a0000", 36);

/** Its keys are in no other object, so that the engine can't reuse a layout or a name. */
export function withNewKeys(count: number, value: unknown = 1): object {
  return Object.fromEntries(times(count, () => [(nextKey++).toString(36), value]));
}

export const schemaOf = (properties: object): object => ({ type: "object", properties });

/** As many functions like this one as the limits on a catalog and on a body allow. */
export function catalogOf(make: () => object, groups = 40): object {
  const declare = (index: number): object => ({
    name: `group${index % groups}.invoice${index}`,
    description: "Shows invoices.",
    parameters: schemaOf({}),
    ...make(),
  });
  const sample = JSON.stringify(declare(LIMITS.catalogFunctions));
  const count = Math.min(
    LIMITS.catalogFunctions,
    (0.99 * LIMITS.catalogBytes) / Buffer.byteLength(sample),
    (0.99 * LIMITS.bodyValues) / sample.replace(/[^[{,]/g, "").length,
  );
  return { functions: times(count, declare), scripts: true };
}

/** A schema in which each property has `width` more, down to the deepest level. */
export function tree(levels: number, width: number): object {
  return levels === 1 ? {} : schemaOf(objectOf(width, () => tree(levels - 1, width)));
}

/** About 100 kB, which a tokenizer makes as many tokens of as a model may write in a step. */
export function longScript(): string {
  const line = (index: number): string => `const a${index}: number[] = [1, 2].map((x) => x + 1);`;
  return times(1_950, line).join("\n");
}

/** Type stripping tries each way to read these arrows, which would take minutes. */
export const BACKTRACKING_SCRIPT = `${"a ? (b) : c => (".repeat(40)}0${")".repeat(40)}`;

export function flat(index: number, parameters = schemaOf({})): object {
  return { name: `tool${index}`, description: "A tool.", parameters };
}

export const filling = (piece: string): string =>
  piece.repeat((LIMITS.fileBytes - 10) / Buffer.byteLength(piece));
