// Numbers as people write them. A browser's number field won't do: it drops the characters that
// it doesn't expect, and so makes 9950 of "99,50".

import { toLocale } from "../base/to-locale.js";

export type DecimalMark = "." | ",";

/** Thrown for a text such as `1,200`. `readings` has a clear way to write each of its meanings. */
export class AmbiguousNumber extends Error {
  readonly readings: { whole: string; fraction: string };

  constructor(readings: AmbiguousNumber["readings"]) {
    super(`It can be read in two ways. Write ${readings.whole} or ${readings.fraction}.`);
    this.readings = readings;
  }
}

/** The signs of other keyboards, in their plain form. A space stands for any mark that only groups. */
const PLAIN_SIGNS: [RegExp, string][] = [
  [/[\u061c\u200e\u200f]/g, ""],
  [/[−－ー–]/g, "-"],
  [/＋/g, "+"],
  [/[．。]/g, "."],
  [/[，、،]/g, ","],
  [/[\s'’٬]/g, " "],
];

/** A sign, the whole part, a decimal mark with the fraction, and an exponent. `٫` is Arabic's mark. */
const PARTS = /^([+-]?)([\d., ]*?)(?:([.,٫])(\d*))?(e[+-]?\d+)?$/i;
/** In threes, or as in India: `12,34,567`. */
const GROUPED = /^[1-9]\d{0,2}([., ])(\d{3}\1)*\d{3}$|^[1-9]\d?(,\d\d)+,\d{3}$/;
/** Its one mark may set off thousands or a fraction. */
const TWO_READINGS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
/** No number that people write is longer. */
const MOST_CHARACTERS = 100;

export function decimalMarkOf(language: string): DecimalMark {
  const half = (0.5).toLocaleString(toLocale(language) ?? "en", { numberingSystem: "latn" });
  return half.includes(",") ? "," : ".";
}

export function writeNumber(number: number, mark: DecimalMark): string {
  return String(number).replace(".", mark);
}

/** Takes any script's digits and either decimal mark. Throws unless the text has one meaning. */
export function readNumber(typed: string, mark: DecimalMark): number {
  if (typed.length > MOST_CHARACTERS) throw notANumber();
  const text = inPlainSigns(typed);
  refuseAmbiguous(text, mark);
  const unsigned = text.replace(/^[+-]/, "");
  if (GROUPED.test(unsigned) && !TWO_READINGS.test(text)) return Number(withoutMarks(text));

  const parts = PARTS.exec(text);
  if (!parts) throw notANumber();
  const [, sign, whole = "", usedMark, fraction = "", exponent = ""] = parts;
  const isWellGrouped = GROUPED.test(whole) && !(usedMark && whole.includes(usedMark));
  if (!/^\d*$/.test(whole) && !isWellGrouped) throw notANumber();
  const number = Number(`${sign}${withoutMarks(whole)}.${fraction}${exponent}`);
  if (Number.isNaN(number)) throw notANumber();
  return number;
}

/** For a line of a list, where `100,200` or `100 200` may well be meant as two numbers. */
export function readListedNumber(typed: string, mark: DecimalMark): number {
  const marks = inPlainSigns(typed).replace(/[^., ]/g, "");
  if (!["", ".", mark].includes(marks)) throw notANumber();
  return readNumber(typed, mark);
}

/**
 * Many people use an app in a language that isn't theirs. So such a text is a fraction only with
 * the language's own mark, and only without a last 0, which is far more usual in thousands.
 */
function refuseAmbiguous(text: string, mark: DecimalMark): void {
  const usedMark = TWO_READINGS.exec(text)?.[1];
  if (!usedMark || (usedMark === mark && !text.endsWith("0"))) return;
  const fraction = writeNumber(Number(text.replace(",", ".")), mark);
  throw new AmbiguousNumber({ whole: withoutMarks(text), fraction });
}

function inPlainSigns(typed: string): string {
  let text = typed.replace(/\p{Nd}/gu, plainDigit);
  for (const [signs, plain] of PLAIN_SIGNS) text = text.replace(signs, plain);
  return text.trim();
}

/** Unicode has each script's digits in a row, from 0 to 9, and some rows follow each other. */
function plainDigit(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}

function withoutMarks(text: string): string {
  return text.replace(/[., ]/g, "");
}

function notANumber(): Error {
  return new Error("It is not a number.");
}
