import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as english } from "stemmer";

const ASCII = /^\p{ASCII}*$/u;
export const CYRILLIC = /^\p{sc=Cyrl}/u;
export const ARABIC = /^\p{sc=Arab}/u;

/** "the", also after "and", "so", "with", "like" and "for". */
const ARABIC_ARTICLE = /^(?:[وف]?(?:[بك]?ال|لل))+(?=..)/;

/** Also without the marks for short vowels, and the stretching, that Arabic may or may not be written with. */
export function withoutAccents(word: string): string {
  if (ASCII.test(word)) return word;
  return word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|[\u064b-\u0652]|\u0640/g, "")
    .normalize("NFC")
    .replaceAll("ß", "ss")
    .replaceAll("œ", "oe");
}

/**
 * A lower-case word without its ending, by the language that its alphabet suggests. All words in
 * Latin letters are taken for English here. `Inflections` connects those of the other languages.
 */
export function stemOf(word: string): string {
  if (ASCII.test(word)) return english(word);
  if (CYRILLIC.test(word)) return withoutAccents(russian(word.replaceAll("ё", "е")));
  if (ARABIC.test(word)) return arabicStem(withoutAccents(word));
  return english(withoutAccents(word));
}

/**
 * Snowball takes a noun's first letter for a preposition unless the article comes before it: "بريد"
 * would lose it, and "البريد" keep it. So every word is given to it with the article.
 */
function arabicStem(word: string): string {
  const bare = word.replace(/[أإآ]/g, "ا").replace(ARABIC_ARTICLE, "");
  return bare.length < 3 ? bare : arabic(`ال${bare}`);
}
