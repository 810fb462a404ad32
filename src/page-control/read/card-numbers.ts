/** Digits in one run, or in groups as cards print them. */
const CANDIDATE =
  /(?<!\d)(?=(\d{13,19}|\d{4}[ .-]\d{6}[ .-]\d{4,5}|(?:\d{4}[ .-]){3}\d{4})(?!\d))/g;

/** The first digits and lengths of the card networks. Most order and tracking numbers fit none. */
const ISSUED =
  /^(?:4\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|6\d{15,18})$/;

function passesLuhnCheck(digits: string): boolean {
  let sum = 0;
  for (const [index, digit] of [...digits].reverse().entries()) {
    const value = Number(digit) * (index % 2 === 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** Replaces each payment card number in a text. */
export function maskCardNumbers(text: string): string {
  if (text.length < 13) return text;
  let masked = "";
  let end = 0;
  // The pattern only looks ahead, so a number is found even where it overlaps a false candidate.
  for (const { index, 1: candidate = "" } of text.matchAll(CANDIDATE)) {
    const digits = candidate.replace(/\D/g, "");
    if (index < end || !ISSUED.test(digits) || !passesLuhnCheck(digits)) continue;
    masked += `${text.slice(end, index)}(card number)`;
    end = index + candidate.length;
  }
  return masked + text.slice(end);
}
