import { setMaxListeners } from "node:events";
import { LRUCache } from "lru-cache";
import { toError } from "../../base/to-error.js";
import { within } from "../../base/waiting.js";
import { sha256 } from "../base/hash.js";
import type { Logger } from "../base/logger.js";
import { pacer } from "../base/pacer.js";
import { withoutRepeats } from "../base/without-repeats.js";
import type { Corpus, Similarities } from "../search/fuse.js";
import { DocumentVectors, type VectorDependencies } from "./document-vectors.js";
import { cosine, embed, TEXT_CHARACTERS, type Vector } from "./vector.js";

/** How long a model or a corpus that has failed is left alone. */
const REST_MS = 30_000;
const FAILURES_BEFORE_REST = 3;

/** With fewer of its vectors, a ranking would favour the documents that happen to have one. */
const LEAST_SHARE_EMBEDDED = 0.9;

const COMPARISONS_PER_PAUSE = 500;

const MODEL_CHANGED =
  "the embedding model's vectors have another length than those stored under its name, so words alone are searched; give it a new name, or empty the table pagehand_vectors and restart";

/** The bringing of one corpus's vectors into memory. */
interface Filling {
  done: Promise<void>;
  startedAt: number;
  /** From when another may take its place. */
  renewAt: number;
}

/** Compares a query with documents by meaning. It never fails a turn: without an answer, words alone rank. */
export class Meaning {
  readonly #dependencies: VectorDependencies;
  readonly #warn: Logger["warn"];
  readonly #closed = new AbortController();
  readonly #documents: DocumentVectors;
  readonly #fillings = new WeakMap<Corpus, Filling>();
  /** By hash, so that nobody's words stay in memory. */
  readonly #queries = new LRUCache<string, Vector>({ max: 500, ttl: 10 * 60_000 });
  #failuresInARow = 0;
  #restsUntil = 0;

  constructor(dependencies: VectorDependencies & { logger: Logger }) {
    this.#dependencies = dependencies;
    this.#warn = withoutRepeats(dependencies.logger).warn;
    this.#documents = new DocumentVectors(dependencies, this.#closed.signal);
    setMaxListeners(0, this.#closed.signal);
  }

  /** For each corpus, its similarities, if they can be had within `limits.embeddingMs`. */
  async compare(
    query: string,
    corpora: (Corpus | undefined)[],
    account: string,
  ): Promise<(Similarities | undefined)[]> {
    const wanted = corpora.filter((corpus): corpus is Corpus => Boolean(corpus?.size));
    if (wanted.length === 0 || !query.trim() || Date.now() < this.#restsUntil) return [];
    const [vector] = await Promise.all([
      this.#embedQuery(query),
      ...wanted.map((corpus) =>
        this.#waitFor(this.#fillings.get(corpus) ?? this.#fill(corpus, account)),
      ),
    ]);
    if (!vector) return [];
    return Promise.all(
      corpora.map((corpus) => corpus && this.#similarities(vector, corpus, account)),
    );
  }

  /** Loads the model, and embeds the server's own documents, ahead of the first message. */
  async prepare(corpus: Corpus | undefined): Promise<void> {
    await this.#dependencies.embedder.prepare?.();
    if (corpus) await (this.#fillings.get(corpus) ?? this.#fill(corpus, "")).done;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#dependencies.embedder.close?.();
  }

  async #embedQuery(query: string): Promise<Vector | undefined> {
    const { embedder, limits } = this.#dependencies;
    const text = bothEnds(query);
    const hash = sha256(text);
    const known = this.#queries.get(hash);
    if (known) return known;
    try {
      const [vector] =
        (await within(limits.embeddingMs, embed(embedder, [text], this.#closed.signal))) ?? [];
      if (!vector) throw new Error("It didn't answer within limits.embeddingMs.");
      this.#failuresInARow = 0;
      this.#queries.set(hash, vector);
      return vector;
    } catch (error) {
      // So that a model which is down doesn't make every turn wait for it.
      if (++this.#failuresInARow >= FAILURES_BEFORE_REST) this.#restsUntil = Date.now() + REST_MS;
      this.#report(error);
      return undefined;
    }
  }

  #fill(corpus: Corpus, account: string): Filling {
    const filling: Filling = {
      startedAt: Date.now(),
      renewAt: Number.POSITIVE_INFINITY,
      done: this.#documents
        .fill(corpus, account)
        .catch((error) => this.#report(error))
        .then(() => {
          filling.renewAt = Date.now() + REST_MS;
        }),
    };
    this.#fillings.set(corpus, filling);
    return filling;
  }

  /** A small corpus is ready for its first message. A large one keeps nobody waiting after that. */
  async #waitFor({ done, startedAt }: Filling): Promise<void> {
    const left = startedAt + this.#dependencies.limits.embeddingMs - Date.now();
    if (left > 0) await within(left, done);
  }

  async #similarities(
    query: Vector,
    corpus: Corpus,
    account: string,
  ): Promise<Similarities | undefined> {
    const pace = pacer();
    const similarities = new Float32Array(corpus.size);
    let embedded = 0;
    for (let id = 0; id < corpus.size; id++) {
      const vector = this.#documents.get(corpus, id);
      if (vector && vector.values.length !== query.values.length) {
        this.#warn({ stored: vector.values.length, now: query.values.length }, MODEL_CHANGED);
        return undefined;
      }
      similarities[id] = cosine(query, vector);
      if (vector) embedded++;
      if (id % COMPARISONS_PER_PAUSE === 0) await pace();
    }
    // The model failed, or the cache has dropped some.
    const renewAt = this.#fillings.get(corpus)?.renewAt ?? 0;
    if (embedded < corpus.size && Date.now() >= renewAt) this.#fill(corpus, account);
    return embedded >= corpus.size * LEAST_SHARE_EMBEDDED ? similarities : undefined;
  }

  #report(error: unknown): void {
    if (this.#closed.signal.aborted) return;
    const reason = toError(error).message;
    this.#warn({ reason }, "the embedding model gave no vectors, so words alone are searched");
  }
}

/** In a long message the request is before or after what was pasted. */
function bothEnds(text: string): string {
  if (text.length <= TEXT_CHARACTERS) return text;
  return `${text.slice(0, TEXT_CHARACTERS / 2)} ${text.slice(-TEXT_CHARACTERS / 2)}`;
}
