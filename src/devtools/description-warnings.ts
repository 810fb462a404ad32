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

interface Ranked {
  name: string;
  /** Its words by their rarity among all descriptions, the rarest first. */
  ranks: Uint32Array;
  /** The last description that it was compared with. */
  comparedWith?: Ranked;
}

/** Two similar sets must share one of their rarest words, so only those are indexed and looked up. */
function duplicates(described: Described[]): DescriptionWarning[] {
  const index: Ranked[][] = [];
  function findTwin(fn: Ranked, rarest: Uint32Array): Ranked | undefined {
    for (const rank of rarest) {
      for (const other of index[rank] ?? []) {
        if (other.comparedWith !== fn && areSimilar(fn.ranks, other.ranks)) return other;
        other.comparedWith = fn;
      }
    }
    return undefined;
  }

  return rankWords(described).flatMap((fn): DescriptionWarning[] => {
    const { length } = fn.ranks;
    const rarest = fn.ranks.subarray(0, length - Math.ceil(SIMILAR * length) + 1);
    const twin = findTwin(fn, rarest);
    if (twin) {
      const message = `The descriptions of ${fn.name} and ${twin.name} are nearly the same. Say what sets each apart.`;
      return [{ kind: "duplicate", name: fn.name, other: twin.name, message }];
    }
    for (const rank of rarest) {
      index[rank] ??= [];
      index[rank].push(fn);
    }
    return [];
  });
}

function rankWords(described: Described[]): Ranked[] {
  const counts = new Map<string, number>();
  for (const { words } of described)
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const byRarity = [...counts].sort(([, a], [, b]) => a - b);
  const ranks = new Map(byRarity.map(([word], rank) => [word, rank]));
  return described.map(({ name, words }) => ({
    name,
    ranks: Uint32Array.from(words, (word) => ranks.get(word) as number).sort(),
  }));
}

/** Walks two sorted lists together, and gives up once too many words are in only one. */
function areSimilar(a: Uint32Array, b: Uint32Array): boolean {
  const mostUnshared = ((a.length + b.length) * (1 - SIMILAR)) / (1 + SIMILAR);
  let unshared = 0;
  for (let i = 0, j = 0; unshared <= mostUnshared; ) {
    if (i === a.length || j === b.length)
      return unshared + a.length - i + b.length - j <= mostUnshared;
    const order = (a[i] as number) - (b[j] as number);
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (order !== 0) unshared++;
  }
  return false;
}
