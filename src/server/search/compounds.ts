// German writes a compound as one word: "Kundenrechnung" is "Kunde" and "Rechnung". Splitting one
// takes a dictionary, and here the index's own words and the query's serve as that.
import { withoutAccents } from "./stems.js";

/** A shorter part is more often a prefix, as in "Ver-trag", or is there by chance. */
const SHORTEST_PART = 4;
const MOST_COMPOUNDS = 40;
/** A page writes its own catalog, and could put one part in every word. */
const MOST_PLACES = 1_000;

/** What a noun may end in, as a plural or a case, or where it is joined to the next part. */
const ENDINGS = ["", "e", "n", "s", "en", "er", "es", "ern"];
const ENDING = new RegExp(`(?<=.{${SHORTEST_PART}})(?:${ENDINGS.join("|")})$`);

const LATIN_LETTERS = /^[a-z]+$/;

/** Connects a compound with its parts, among the words that an index has. */
export class Compounds {
  readonly #words = new Set<string>();
  /** Those that are long enough to be compounds, between spaces. One text is quick to search. */
  #longWords = " ";

  add(word: string): void {
    const plain = withoutAccents(word);
    if (!canBePart(plain) || this.#words.has(plain)) return;
    this.#words.add(plain);
    if (plain.length >= 2 * SHORTEST_PART) this.#longWords += `${plain} `;
  }

  /** The words that have this one as a part, and those that are a part of it. All without accents. */
  relativesOf(word: string): string[] {
    const plain = withoutAccents(word);
    return canBePart(plain) ? [...this.#compoundsWith(plain), ...this.#partsOf(plain)] : [];
  }

  #compoundsWith(word: string): string[] {
    const text = this.#longWords;
    const part = withoutEnding(word);
    const compounds: string[] = [];
    let at = text.indexOf(part);
    for (let places = 0; at >= 0 && places < MOST_PLACES; places++) {
      const start = text.lastIndexOf(" ", at) + 1;
      const end = text.indexOf(" ", at);
      // The other part comes before this one, or after it if this one is the first.
      const otherLetters = at > start ? at - start : end - at - part.length;
      if (otherLetters >= SHORTEST_PART) compounds.push(text.slice(start, end));
      at = text.indexOf(part, at + 1);
    }
    return compounds.slice(0, MOST_COMPOUNDS);
  }

  /** The longest known word that it starts with, and the longest that it ends with. */
  #partsOf(word: string): string[] {
    const starts: string[] = [];
    const ends: string[] = [];
    for (let length = word.length - SHORTEST_PART; length >= SHORTEST_PART; length--) {
      starts.push(word.slice(0, length));
      ends.push(word.slice(-length));
    }
    return [starts, ends].flatMap((parts) => parts.flatMap((part) => this.#formsOf(part))[0] ?? []);
  }

  #formsOf(part: string): string[] {
    return [part, withoutEnding(part)]
      .flatMap((stem) => ENDINGS.map((ending) => stem + ending))
      .filter((form) => this.#words.has(form));
  }
}

function canBePart(word: string): boolean {
  return word.length >= SHORTEST_PART && LATIN_LETTERS.test(word);
}

function withoutEnding(word: string): string {
  return word.replace(ENDING, "");
}
