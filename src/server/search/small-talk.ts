import { searchTerms } from "./search-terms.js";

/** English words that answer or steer the assistant. They still count beside a word with a topic. */
const WORDS = `yes yeah yep no nope not ok okay sure fine good great perfect right correct wrong go
  ahead on proceed continue confirm again try now never mind sorry bye one all both first second
  third last other sounds looks works don`;

const TERMS: ReadonlySet<string> = new Set(searchTerms(WORDS, WORDS.length));

/** Whether a message's terms name no topic, as in "yes, do it" or "no, the second one". */
export function isSmallTalk(terms: string[]): boolean {
  return terms.every((term) => TERMS.has(term));
}
