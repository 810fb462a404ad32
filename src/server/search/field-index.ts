/** The constants of BM25+: how fast repeats stop counting, how much length matters, and what any match is worth. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.7;
const LEAST_MATCH = 0.5;

/**
 * Where each term stands in one field of all documents. It adds scores up in a plain array, since a
 * search library makes an object for each document that matches, which is slow with 25,000.
 */
export class FieldIndex {
  /** For each term its documents in order, each as often as it has the term. */
  readonly #documents = new Map<string, number[]>();
  /** For each document, how many different terms it has. */
  readonly #lengths: number[] = [];
  #totalLength = 0;

  /** Takes the next document. */
  add(terms: string[]): void {
    const id = this.#lengths.length;
    let length = 0;
    for (const term of terms) {
      const ids = this.#documents.get(term);
      if (ids?.at(-1) !== id) length++;
      if (ids) ids.push(id);
      else this.#documents.set(term, [id]);
    }
    this.#lengths.push(length);
    this.#totalLength += length;
  }

  /** Adds the term's score in each document to `scores`. */
  score(term: string, weight: number, scores: Float64Array): void {
    const ids = this.#documents.get(term);
    if (!ids) return;
    const all = this.#lengths.length;
    let having = 1;
    for (let index = 1; index < ids.length; index++) if (ids[index] !== ids[index - 1]) having++;
    const rarity = Math.log(1 + (all - having + 0.5) / (having + 0.5));
    const averageLength = this.#totalLength / all;

    let repeats = 0;
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index] as number;
      repeats++;
      if (index + 1 < ids.length && id === ids[index + 1]) continue;
      const length = (this.#lengths[id] as number) / averageLength;
      const damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length);
      const match = LEAST_MATCH + (repeats * (SATURATION + 1)) / (repeats + damping);
      scores[id] = (scores[id] as number) + weight * rarity * match;
      repeats = 0;
    }
  }
}
