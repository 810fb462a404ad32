// Joins a ranking by words with one by meaning.

/** The documents of an index, as an embedding model is given them. Keep it, since what is known of it goes by its identity. */
export interface Corpus {
  size: number;
  textOf(id: number): string;
  /** A browser may have written it, so what it costs is limited. */
  isFromPage: boolean;
}

/** For each document, the cosine between its vector and the query's. */
export type Similarities = Float32Array;

/** Documents below this place in one ranking get nothing from it. */
const DEPTH = 50;
/** The constant of reciprocal rank fusion. A small one lets either ranking's best come through. */
const FUSION_K = 10;

/**
 * Ranks by the sum of reciprocal ranks. Models differ in how alike they find unrelated texts, so a
 * document counts by meaning only if it is `leastShareOfBest` of the way from the median to the best.
 */
export function fuse(
  byWords: number[],
  similarities: Similarities | undefined,
  leastShareOfBest = 0,
): number[] {
  if (!similarities) return byWords;
  const scores = new Map<number, number>();
  for (const ranking of [byWords, byMeaning(similarities, leastShareOfBest)]) {
    for (const [place, id] of ranking.slice(0, DEPTH).entries())
      scores.set(id, (scores.get(id) ?? 0) + 1 / (FUSION_K + place + 1));
  }
  return [...scores].sort(([, a], [, b]) => b - a).map(([id]) => id);
}

function byMeaning(similarities: Similarities, leastShareOfBest: number): number[] {
  const sorted = similarities.toSorted();
  const median = sorted[(sorted.length - 1) >> 1] ?? 0;
  const standsOut = median + leastShareOfBest * ((sorted.at(-1) ?? 0) - median);
  const least = Math.max(Number.MIN_VALUE, standsOut, sorted.at(-DEPTH) ?? 0);
  const of = (id: number): number => similarities[id] ?? 0;
  return [...similarities.keys()].filter((id) => of(id) >= least).sort((a, b) => of(b) - of(a));
}
