import assert from "node:assert/strict";
import fc from "fast-check";
import { decimalMarkOf, readNumber, writeNumber } from "../../src/form/number-text.js";
import { parseExactly } from "../../src/openapi/large-integers.js";
import { findChangedNumber } from "../../src/schema/exact-numbers.js";
import { parseArguments } from "../../src/server/tools/parse-arguments.js";
import { anyJson, NUMBER_TEXT, type Properties, textOf, unlessRefused } from "./inputs.js";

const literal = fc.stringMatching(/^-?(0|[1-9]\d{0,19})(\.\d{1,19})?([eE][+-]?\d{1,3})?$/);

/** A decimal number's exact value, times 10^1100. */
function exactValue(text: string): bigint {
  const [mantissa = "", exponent = "0"] = text.split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  return BigInt(whole + fraction) * 10n ** BigInt(1_100 + Number(exponent) - fraction.length);
}

const LANGUAGES = ["en", "de", "de-CH", "fr", "es", "pt", "ru", "ar-EG", "en-IN", "ja", "fa"];

const NOT_READ = /not a number|two ways/;

export const NUMBERS: Properties = {
  "a number counts as changed just when exact arithmetic says so, and never inside a string":
    fc.property(literal, anyJson, (text, neighbour) => {
      const value = Number(text);
      const isExact = Number.isFinite(value) && exactValue(String(value)) === exactValue(text);
      const json = `[${JSON.stringify(neighbour)},${JSON.stringify(`"${text}\\`)},${text}]`;
      assert.equal(findChangedNumber(json) === undefined, isExact);
    }),

  "an API's integer keeps every digit, and its neighbours are parsed as usual": fc.property(
    fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }),
    textOf(['"', "\\", "12345678901234567890", " "], 5),
    (integer, text) => {
      const parsed = parseExactly(`[${JSON.stringify(text)},${integer}]`);
      const isSafe = Number.isSafeInteger(Number(integer));
      assert.deepEqual(parsed, [text, isSafe ? Number(integer) : String(integer)]);
    },
  ),

  "a call's arguments are the object that the model wrote, or an error for the model": fc.property(
    textOf([..."{}[]:,1- ", '"a"', '{"a":', '"__proto__":', "null", "e999", '"{}"', '\\"'], 8),
    (text) => {
      const parsed = parseArguments(text);
      if ("error" in parsed) return assert.match(parsed.error, /^Not run: /);
      const written = JSON.parse(text.trim() || "null") ?? {};
      assert.deepEqual(parsed.args, typeof written === "string" ? JSON.parse(written) : written);
    },
  ),

  "a number as a language writes it is read as that number, or called ambiguous": fc.property(
    fc.integer({ min: -2e9, max: 2e9 }),
    fc.nat(4),
    fc.constantFrom(...LANGUAGES),
    (digits, decimals, language) => {
      const number = digits / 10 ** decimals;
      const text = number.toLocaleString(language, { maximumFractionDigits: decimals });
      const read = unlessRefused(/two ways/, () => readNumber(text, decimalMarkOf(language)));
      if (read !== undefined) assert.equal(read, number);
    },
  ),

  "what is read as a number reads the same when written back": fc.property(
    textOf(NUMBER_TEXT, 8),
    fc.constantFrom(".", ","),
    (text, mark) => {
      const number = unlessRefused(NOT_READ, () => readNumber(text, mark));
      // The form refuses one that is too large.
      if (number === undefined || Math.abs(number) === Infinity) return;
      assert(readNumber(writeNumber(number, mark), mark) === number);
    },
  ),
};
