// Scripts that put no spaces between words, or join particles to them. Overlapping pairs of
// characters stand in for their words: a dictionary may cut one phrase in two ways, and knows few
// of an app's own words.
import { CHINESE_AND_JAPANESE } from "./stop-words.js";

export const UNSPACED =
  /([\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]+)/u;

const HAN = /\p{sc=Han}/u;
const HANGUL = /^\p{sc=Hang}/u;

/** The particles that follow a noun, and the forms of "to do" that make a verb of one. */
const KOREAN_ENDING =
  /(?<=.)(?:들?(?:에서는?|에게|으로|까지|부터|[은는이가을를의에로와과도만])|들|합니다|됩니다|입니다|해주세요|해줘|해요?|하(?:기|고|는|려면|나요|세요|다))$/u;

/** A Japanese particle or a piece of a verb's ending. */
const SHORT_HIRAGANA = /^\p{sc=Hira}{1,2}$/u;

let segmenter: Intl.Segmenter | undefined;

/** Finding the stop words takes a dictionary, which is too slow for documents. It is enough that a query lacks them. */
export function unspacedWords(run: string, dropsStopWords: boolean): string[] {
  if (HANGUL.test(run)) return koreanWords(run);
  return pairs(run, dropsStopWords ? findStopWords(run) : []);
}

function koreanWords(word: string): string[] {
  const stem = word.replace(KOREAN_ENDING, "");
  // "책을" is "book" and a particle, but "추가" only looks as if it had one.
  if (stem.length === 1 && stem !== word) return [stem, ...pairs(word)];
  return pairs(stem);
}

/** For each character, whether it is part of a stop word. */
function findStopWords(run: string): boolean[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return [...segmenter.segment(run)].flatMap(({ segment }) =>
    Array.from(segment, () => isStopSegment(segment)),
  );
}

function isStopSegment(segment: string): boolean {
  // The dictionary has "我的", "my", as one word.
  const withoutPossessive = segment.replace(/(?<=.)的$/, "");
  return CHINESE_AND_JAPANESE.has(withoutPossessive) || SHORT_HIRAGANA.test(segment);
}

/** An ideograph is a word alone too. A pair stays if half of it counts, in case the dictionary was wrong. */
export function pairs(run: string, isStopped: boolean[] = []): string[] {
  const characters = [...run];
  const words: string[] = [];
  for (const [index, character] of characters.entries()) {
    const next = characters[index + 1];
    if (!isStopped[index] && (characters.length === 1 || HAN.test(character)))
      words.push(character);
    if (next && !(isStopped[index] && isStopped[index + 1])) words.push(character + next);
  }
  return words;
}
