import { readWords, termOf } from "./search-terms.js";

/** Words that answer or steer the assistant. They still count beside a word with a topic. */
const WORDS = `yes yeah yep no nope not ok okay sure fine good great perfect right correct wrong go
  ahead on proceed continue confirm again try now never mind sorry bye one all both first second
  third last other sounds looks works don
  ja nein gut genau weiter mach oui non accord bien sí vale claro hazlo sim não certo
  да хорошо спасибо давай привет نعم لا حسنا 好的 好 是的 对 你好 谢谢 はい いいえ ありがとう こんにちは
  네 예 아니요 좋아요 고마워`;

const TERMS: ReadonlySet<string> = new Set(
  WORDS.split(/\s+/).flatMap((word) => readWords(word, word.length).words.map(termOf)),
);

const MAX_CHARACTERS = 2_000;

/** Whether a message names no topic, as in "yes, do it" or "no, the second one". */
export function isSmallTalk(message: string): boolean {
  if (message.length > MAX_CHARACTERS) return false;
  return readWords(message, MAX_CHARACTERS, "query").words.every((word) => TERMS.has(termOf(word)));
}
