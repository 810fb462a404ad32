import { stemmer } from "stemmer";
import type { FunctionDeclaration } from "../protocol/catalog.js";

export interface DescriptionWarning {
  kind: "vague" | "duplicate";
  name: string;
  /** For a duplicate, the function that it resembles. */
  other?: string;
  message: string;
}

/** The share of their words that two descriptions must have in common to be near-duplicates. */
const SIMILAR = 0.75;

/** In scripts without spaces, each character counts as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;

const GRAMMAR = "a an and are as at be by for from in is it its of on or s that the this to with";
const FILLER =
  "action all any call data description do does etc execute fixme function general get handle " +
  "handler helper here info information item main manage method misc operation perform process " +
  "return run some something stuff tbd test thing todo tool use utility value various work";

const grammar: ReadonlySet<string> = new Set(GRAMMAR.split(" "));
const filler: ReadonlySet<string> = new Set(FILLER.split(" ").map(stemmer));

/** Finds descriptions that give a model too little to choose by. It compares words, not meanings. */
export function descriptionWarnings(
  functions: readonly FunctionDeclaration[],
): DescriptionWarning[] {
  const described = functions.map(({ name, description }) => ({ name, words: terms(description) }));
  return [...duplicates(described), ...described.flatMap(vagueness)];
}

interface Described {
  name: string;
  words: Set<string>;
}

function terms(text: string): Set<string> {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  const words: string[] = spaced.toLowerCase().match(WORD) ?? [];
  return new Set([...new Set(words)].filter((word) => !grammar.has(word)).map(stemmer));
}

function vagueness({ name, words }: Described): DescriptionWarning[] {
  const inName = terms(name);
  const telling = [...words].filter((word) => !filler.has(word));
  if (telling.length > 1 && telling.some((word) => !inName.has(word))) return [];
  const fault = telling.length > 1 ? "only repeats the name" : "says too little";
  const message = `The description ${fault}. Say what it does, when to call it and what it returns.`;
  return [{ kind: "vague", name, message }];
}

/** Two similar sets must share one of their rarest words, so only those are indexed and looked up. */
function duplicates(described: Described[]): DescriptionWarning[] {
  const counts = new Map<string, number>();
  for (const { words } of described)
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const byRarity = (a: string, b: string): number =>
    Number(counts.get(a)) - Number(counts.get(b)) || (a < b ? -1 : 1);

  const index = new Map<string, Described[]>();
  return described.flatMap((fn): DescriptionWarning[] => {
    const { size } = fn.words;
    const rarest = [...fn.words].sort(byRarity).slice(0, size - Math.ceil(SIMILAR * size) + 1);
    const candidates = new Set(rarest.flatMap((word) => index.get(word) ?? []));
    const twin = [...candidates].find(({ words }) => areSimilar(words, fn.words));
    if (twin) {
      const message = `The descriptions of ${fn.name} and ${twin.name} are nearly the same. Say what sets each apart.`;
      return [{ kind: "duplicate", name: fn.name, other: twin.name, message }];
    }
    for (const word of rarest) index.set(word, [...(index.get(word) ?? []), fn]);
    return [];
  });
}

function areSimilar(a: Set<string>, b: Set<string>): boolean {
  // How many of its words `a` can have to itself before the shared part is too small.
  let spare = a.size - Math.ceil((SIMILAR * (a.size + b.size)) / (1 + SIMILAR) - 1e-9);
  for (const word of a) if (!b.has(word) && --spare < 0) return false;
  return spare >= 0;
}
