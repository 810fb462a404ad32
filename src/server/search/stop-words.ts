// Words that say nothing of a topic.
import { stopwords as french } from "@orama/stopwords/french";
import { stopwords as german } from "@orama/stopwords/german";
import { stopwords as japanese } from "@orama/stopwords/japanese";
import { stopwords as mandarin } from "@orama/stopwords/mandarin";
import { stopwords as portuguese } from "@orama/stopwords/portuguese";
import { stopwords as russian } from "@orama/stopwords/russian";
import { withoutAccents } from "./stems.js";

/** The chat's languages that share an alphabet, so that only their words tell them apart. */
export type LatinLanguage = "en" | "de" | "fr" | "es" | "pt";

const list = (words: string): string[] => words.split(/\s+/);

const ENGLISH = list(`a about also am an and any are as at be because been being both but by can
  could d did do does doing for from had has have having he hello her here hers hey hi him his how i
  if in into is it its just kindly let like ll m may me might must my myself need of or our ours
  please re s shall she should so some such t than thank thanks that the their theirs them then
  there these they this those to us ve very want was we were what when where which while who whom
  why will with would you your yours`);

// The library's lists for Spanish and Arabic have topics in them, such as "account" and "status".
const SPANISH = list(`a al algo como con cual cuales cuando de del donde e el ella ellos en es esa
  ese eso esta estas este esto estos favor gracias hay hola la las le les lo los me mi mis necesito
  no nos o para pero podria por puede puedes puedo que quien quiero se si sobre son su sus te tengo
  tu tus un una unas unos y ya yo`);
const ARABIC = list(`في من إلى الى على عن مع هذا هذه ذلك تلك التي الذي ما ماذا كيف أين اين متى هل أن
  ان أو او ثم أنا انا أنت انت هو هي نحن لي لك أريد اريد يمكن يمكنني يمكنك فضلك رجاء الرجاء شكرا
  مرحبا كان قد لقد و`);
const KOREAN =
  list(`나 내 나의 저 제 저의 우리 이 그 이것 그것 좀 것 수 및 또는 그리고 어떻게 어디 무엇
  주세요 줘 싶어 싶어요 있나요 있어요 있습니다 안녕하세요 감사합니다`);

/** The lists have these, and in an app they are more likely a topic. */
const TOPICS = new Set(list("ai eu os est ete avions sommes weg человек жизнь"));

/** English texts have these too, so one alone doesn't show another language. */
const ALSO_ENGLISH = new Set(
  list(`al ate au bin com con de del des die dir dos en era es fur hat hay il ins la ma man meme mi
  mit na no num nun par pour sa sans se son ton war`),
);

const keysOf = (words: string[]): ReadonlySet<string> =>
  new Set(words.map(withoutAccents).filter((word) => word !== "" && !TOPICS.has(word)));

const LATIN = new Map<LatinLanguage, ReadonlySet<string>>([
  ["en", keysOf(ENGLISH)],
  ["de", keysOf([...german, ...list("bitte danke dass hallo kannst möchte wann warum")])],
  ["fr", keysOf([...french, ...list("bonjour merci peux plaît pouvez veux voudrais")])],
  ["es", keysOf(SPANISH)],
  ["pt", keysOf([...portuguese, ...list("favor obrigado olá onde pode posso preciso quero")])],
]);

const LANGUAGES_BY_WORD = new Map<string, LatinLanguage[]>();
for (const [language, words] of LATIN) {
  for (const word of words)
    LANGUAGES_BY_WORD.set(word, [...(LANGUAGES_BY_WORD.get(word) ?? []), language]);
}

/** No other language has these, or else English has them. */
const IN_ANY_TEXT = keysOf([...ENGLISH, ...russian, ...ARABIC, ...KOREAN]);

export const CHINESE_AND_JAPANESE = keysOf([...mandarin, ...japanese, "ください", "请", "一下"]);

/**
 * The language with the most stop words among a text's words, which are in lower case and without
 * accents. It is several where they tie, and none where the words don't tell.
 */
export function languagesOf(words: string[]): LatinLanguage[] {
  const votes = new Map<LatinLanguage, number>();
  for (const word of new Set(words.filter((each) => LANGUAGES_BY_WORD.has(each)))) {
    if (word.length === 1) continue;
    const weight = ALSO_ENGLISH.has(word) ? 0.5 : 1;
    for (const language of LANGUAGES_BY_WORD.get(word) ?? [])
      votes.set(language, (votes.get(language) ?? 0) + weight);
  }
  const most = Math.max(1, ...votes.values());
  const first = [...votes.keys()].filter((language) => votes.get(language) === most);
  return first.length > 1 && first.includes("en") ? [] : first;
}

/** "die" is one in a German text, and not in an English one. */
export function isStopWord(word: string, languages: LatinLanguage[]): boolean {
  return IN_ANY_TEXT.has(word) || languages.some((language) => LATIN.get(language)?.has(word));
}
