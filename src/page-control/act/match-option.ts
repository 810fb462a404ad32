import { offeredOptions } from "../read/fields.js";
import { cleanText, cutText, quote } from "../read/page-text.js";

const MOST_LISTED = 15;

export function fold(text: string): string {
  return cleanText(text).toLowerCase();
}

/** The option with this label, in any case, or else the only one whose label holds it. */
export function matchOption<Option>(
  options: Option[],
  wanted: string,
  labelOf: (option: Option) => string,
): Option | undefined {
  const exact =
    options.find((option) => cleanText(labelOf(option)) === cleanText(wanted)) ??
    options.find((option) => fold(labelOf(option)) === fold(wanted));
  if (exact || !fold(wanted)) return exact;
  // Whole words only, or "1" would choose "10".
  const words = (text: string): string =>
    ` ${fold(text)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const partial = options.filter((option) => words(labelOf(option)).includes(words(wanted)));
  return partial.length === 1 ? partial[0] : undefined;
}

export function noSuchOption(wanted: string, labels: string[]): Error {
  const listed = labels.slice(0, MOST_LISTED).map((label) => quote(cutText(cleanText(label), 60)));
  const more = labels.length > MOST_LISTED ? ` and ${labels.length - MOST_LISTED} more` : "";
  const known = labels.length > 0 ? `The options are ${listed.join(", ")}${more}.` : "None shows.";
  return new Error(`No single option matches ${quote(cutText(wanted, 80))}. ${known}`);
}

export function findNativeOption(
  select: HTMLSelectElement,
  wanted: string,
): HTMLOptionElement | undefined {
  const options = offeredOptions(select);
  return (
    options.find(({ label }) => label === wanted) ??
    options.find(({ value }) => value === wanted) ??
    matchOption(options, wanted, ({ label }) => label)
  );
}

/** Those of the wanted options that exist by now. An earlier action may still add the others. */
export function nativeOptionsFor(select: HTMLSelectElement, wanted: string[]): HTMLOptionElement[] {
  return wanted.flatMap((value) => findNativeOption(select, value) ?? []);
}
