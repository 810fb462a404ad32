import type { JsonSchema } from "../protocol/catalog.js";

const LONGEST_TEXT = 40;

const FORMAT_SAMPLES = new Map([
  ["date", "2030-01-15"],
  ["time", "09:30:00Z"],
  ["date-time", "2030-01-15T09:30:00Z"],
  ["duration", "PT1H"],
  ["email", "name@example.com"],
  ["hostname", "example.com"],
  ["ipv4", "192.0.2.1"],
  ["ipv6", "2001:db8::1"],
  ["uri", "https://example.com/"],
  ["uuid", "00000000-0000-4000-8000-000000000000"],
]);

/** A sample of the schema's format, or else a word that is padded or cut to an allowed length. */
export function plainString({ format = "", minLength = 0, maxLength }: JsonSchema): string {
  const word = "text".padEnd(Math.min(minLength, LONGEST_TEXT), "x").slice(0, maxLength);
  return FORMAT_SAMPLES.get(format) ?? word;
}

/** 1, or a number near it that keeps the schema's bounds. Tight bounds may still refuse it. */
export function plainNumber(schema: JsonSchema): number {
  const { minimum = -Infinity, maximum = Infinity, multipleOf } = schema;
  const { exclusiveMinimum: above = -Infinity, exclusiveMaximum: below = Infinity } = schema;
  const middle = (Math.max(minimum, above) + Math.min(maximum, below)) / 2;
  const candidates = [multipleOf ?? 1, minimum, maximum, above + 1, below - 1, middle];
  const isInBounds = (value: number): boolean =>
    value >= minimum && value <= maximum && value > above && value < below;
  return candidates.find(isInBounds) ?? 1;
}
