// JavaScript keeps about 16 digits of a number and rounds the rest without a word. An id that was
// rounded names another record, so these checks find such numbers before a handler gets them.
import type { Json } from "../base/json.js";
import { shorten } from "../base/text.js";

/** A number past the safe integers with at most this many digits, such as 6.02e23, is a quantity. */
const QUANTITY_DIGITS = 12;

const ADVICE = "Send it as a string if the function takes one, and never a rounded id.";

/** An escape, a quote or a number. Matching whole strings instead could overflow the stack. */
const JSON_TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/**
 * Says which number of a valid JSON text `JSON.parse` would change, if any. It reads the text
 * itself, since a reviver isn't given a number's source before Node 21.
 */
export function findChangedNumber(json: string): string | undefined {
  let inString = false;
  for (const [token] of json.matchAll(JSON_TOKEN)) {
    if (token === '"') inString = !inString;
    else if (!inString && !survivesParsing(token)) return describeChange(token);
  }
  return undefined;
}

/** Whether a decimal number, once parsed and printed again, has the value that was written. */
export function survivesParsing(literal: string): boolean {
  const value = Number(literal);
  // Parsing never moves the decimal point alone, so the same digits mean the same value.
  return Number.isFinite(value) && significantDigits(literal) === significantDigits(String(value));
}

export function describeChange(literal: string): string {
  return `the number ${shorten(literal, 60)} can't be held exactly, and would become ${Number(literal)}. ${ADVICE}`;
}

/**
 * Says which number of a parsed value may have been rounded already, if any. This is for values
 * whose text we never saw: a script computed them, or a vendor's library parsed them.
 */
export function findRoundedNumber(value: Json): string | undefined {
  if (typeof value === "number") {
    const isSafe = Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    if (isSafe || significantDigits(String(value)).length <= QUANTITY_DIGITS) return undefined;
    return `the number ${value} is above ${Number.MAX_SAFE_INTEGER} in size, so its last digits may have been changed. ${ADVICE}`;
  }
  if (typeof value !== "object" || value === null) return undefined;
  for (const item of Object.values(value)) {
    const problem = findRoundedNumber(item);
    if (problem) return problem;
  }
  return undefined;
}

/** The digits from the first to the last that isn't zero: "105" for -0.01050e7. */
function significantDigits(literal: string): string {
  const [mantissa = ""] = literal.split(/e/i);
  const digits = mantissa.replace(/\D/g, "");
  let start = 0;
  let end = digits.length;
  while (start < end && digits[start] === "0") start++;
  while (end > start && digits[end - 1] === "0") end--;
  return digits.slice(start, end);
}
