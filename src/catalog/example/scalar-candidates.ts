import type { JsonSchema } from "../../protocol/catalog.js";
import { Undecided } from "./allowance.js";
import type { PatternSyntax } from "./pattern-syntax.js";
import type { SchemaCheck } from "./schema-check.js";

/** How many different values are offered, for arrays of unique items and for `oneOf`. */
export const VARIANTS = 50;
const MAX_STRING_LENGTH = 1000;

/** For each format, a usual value and then short ones. `n` counts from 1. */
const FORMATS: Record<string, (n: number) => string[]> = {
  date: (n) => [`${2024 + n}-01-15`],
  time: (n) => [`09:${String(n).padStart(2, "0")}:00Z`],
  "date-time": (n) => [`${2024 + n}-01-15T09:30:00Z`],
  duration: (n) => [`P${n}D`],
  email: (n) => [`user${n}@example.com`, `${n}@a.co`],
  hostname: (n) => [`host${n}.example.com`, `a${n}`],
  ipv4: (n) => [`192.0.2.${n}`],
  ipv6: (n) => [`2001:db8::${n}`, `::${n}`],
  uri: (n) => [`https://example.com/${n}`, `a:${n}`],
  url: (n) => [`https://example.com/${n}`, `http://a${n}.co`],
  uuid: (n) => [`123e4567-e89b-42d3-a456-${426614174000 + n}`],
};

/** The greatest of the lower bounds that `schemas` give under `keyword`. */
export function greatest(
  schemas: JsonSchema[],
  keyword: "minimum" | "exclusiveMinimum" | "minLength" | "minItems",
): number {
  return schemas.reduce((most, schema) => Math.max(most, schema[keyword] ?? -Infinity), -Infinity);
}

function least(
  schemas: JsonSchema[],
  keyword: "maximum" | "exclusiveMaximum" | "maxLength",
): number {
  return schemas.reduce(
    (fewest, schema) => Math.min(fewest, schema[keyword] ?? Infinity),
    Infinity,
  );
}

/** Numbers likely to fit all of `schemas`: round ones near 1 first, then the edges. */
export function* numberCandidates(schemas: JsonSchema[]): Generator<number> {
  const low = Math.max(greatest(schemas, "minimum"), greatest(schemas, "exclusiveMinimum"));
  const high = Math.min(least(schemas, "maximum"), least(schemas, "exclusiveMaximum"));
  const factors = schemas.flatMap((schema) => schema.multipleOf ?? []);
  const start = Math.min(Math.max(1, low), high);
  const product = factors.reduce((a, b) => a * b, 1);
  const steps = factors.length > 0 ? [...factors.slice(0, 3), product, product * 1000] : [1, 0.25];

  for (const step of new Set(steps)) {
    const first = Math.ceil(start / step);
    for (const direction of [1, -1]) {
      for (let count = 0; count <= VARIANTS; count++) {
        // Rounded, because 3 * 0.1 is 0.30000000000000004. Adding zero turns -0 into 0.
        const value = Number(((first + direction * count) * step).toPrecision(15)) + 0;
        if (Number.isFinite(value) && value >= low && value <= high) yield value;
      }
    }
  }
  const edges = [low / 2 + high / 2, low, high, low * 2, high * 2, low / 2, high / 2, 0];
  yield* edges.filter(Number.isFinite);
}

/** Strings likely to fit all of `schemas`. */
export function* stringCandidates(schemas: JsonSchema[], check: SchemaCheck): Generator<string> {
  const min = Math.max(0, greatest(schemas, "minLength"));
  const max = least(schemas, "maxLength");
  if (min > Math.min(max, MAX_STRING_LENGTH)) return;
  const format = schemas.find((schema) => Object.hasOwn(FORMATS, schema.format ?? ""))?.format;
  const patterns = schemas.flatMap(({ pattern }) => (pattern ? [check.pattern(pattern)] : []));

  for (let n = 1; n <= VARIANTS; n++) {
    if (format) {
      const [usual = "", ...short] = FORMATS[format]?.(n) ?? [];
      yield usual;
      yield* short;
      const padding = "a".repeat(Math.max(0, min - usual.length));
      if (padding) yield* [usual + padding, padding + usual];
    } else if (patterns.length === 0) {
      const word = n === 1 ? "text" : `text${n}`;
      yield (word.length <= max ? word : n.toString(36).slice(0, max)).padEnd(min, "x");
    }
    const spelled = patterns.map((pattern) => spellToLength(pattern, n, min));
    if (spelled.length > 1) spelled.push(spelled.join(""), spelled.toReversed().join(""));
    // What a pattern leaves unanchored may be padded.
    for (const text of spelled) yield* [text, text.padEnd(min, "x"), text.padStart(min, "x")];
  }
  yield "";
}

/** The `n`th spelling of a pattern, grown towards `length`. The first is the plainest. */
function spellToLength(pattern: PatternSyntax, n: number, length: number): string {
  const spell = (growth: number): string => {
    let state = n * 7919;
    const pick = (count: number): number => {
      state = (state * 48271) % 2147483647;
      return n === 1 ? 0 : state % count;
    };
    return pattern.spell({ growth, pick });
  };
  try {
    // Later spellings are longer, which lookaheads such as "a digit and a capital" need.
    let growth = n % 2 === 1 ? n - 1 : 0;
    let text = spell(growth);
    for (let tries = 0; tries < 8 && [...text].length < Math.max(length, 1); tries++) {
      growth += Math.max(1, Math.ceil((length - [...text].length) / 2));
      text = spell(growth);
    }
    return text;
  } catch (error) {
    if (error instanceof Undecided) return "";
    throw error;
  }
}
