import fc from "fast-check";
import { expect, test } from "vitest";
import { decimalMarkOf, readListedNumber, readNumber, writeNumber } from "./number-text.js";

test.each([
  ["99,50", 99.5],
  ["99.50", 99.5],
  ["1.200,5", 1200.5],
  ["1,200.5", 1200.5],
  ["1\u202f200,500", 1200.5],
  ["1 200", 1200],
  ["1’200.50", 1200.5],
  ["-1.200.000", -1_200_000],
  ["12,34,567", 1_234_567],
  ["0,125", 0.125],
  ["1234,567", 1234.567],
  [" ,5 ", 0.5],
  ["5.", 5],
  ["007", 7],
  ["−3", -3],
  ["1e-7", 1e-7],
  ["١٢٣", 123],
  ["١٬٢٠٠٫٥", 1200.5],
  ["١٫٢٠٠", 1.2],
  ["۴۵", 45],
  ["－１２３．５", -123.5],
  ["१२", 12],
])("%j is %d in any language", (text, number) => {
  expect([readNumber(text, "."), readNumber(text, ",")]).toEqual([number, number]);
});

test.each(["", "-", ".", "e5", "1,2,3", "1.200.5", "1,20.5", "1 2", "1, 2", "0x10", "10²", "5k"])(
  "%j is no number",
  (text) => {
    expect(() => readNumber(text, ".")).toThrow("not a number");
    expect(() => readNumber(text, ",")).toThrow("not a number");
  },
);

test.each([
  ["1,200", "en", "1200 or 1.2."],
  ["1.200", "en", "1200 or 1.2."],
  ["1,234", "", "1234 or 1.234."],
  ["１，２３４", "ja", "1234 or 1.234."],
  ["1.234", "de", "1234 or 1,234."],
  ["-1,000", "pt_BR", "-1000 or -1."],
])("%j in %j is refused with both of its meanings", (text, language, advice) => {
  expect(() => readNumber(text, decimalMarkOf(language))).toThrow(advice);
});

test.each(["100,200,300", "100 200", "1,2"])("%j isn't taken for one item of a list", (text) => {
  expect(() => readListedNumber(text, ".")).toThrow("not a number");
});

test("what a language writes is read as that number, or is asked about", () => {
  const languages = "en en-IN de de-CH fr es pt-BR ru ar ar-EG fa ja ko zh".split(" ");
  const thousandths = fc.oneof(fc.integer(), fc.integer({ min: -9999, max: 9999 }));
  const written = fc.property(fc.constantFrom(...languages), thousandths, (language, count) => {
    const number = count / 1000;
    const mark = decimalMarkOf(language);
    expect(readNumber(writeNumber(number, mark), mark)).toBe(number);
    for (const value of [number, count]) {
      let read: number;
      try {
        read = readNumber(value.toLocaleString(language), mark);
      } catch (error) {
        read = Number(error.readings.whole);
      }
      expect(read).toBe(value);
    }
  });
  fc.assert(written, { seed: 1, numRuns: 1_000 });
});
