import { LRUCache } from "lru-cache";
import { sha256 } from "../base/hash.js";
import type { Limits } from "../base/limits.js";
import { pacer } from "../base/pacer.js";
import type { Embedder } from "../models/embedder.js";
import type { Corpus } from "../search/fuse.js";
import type { Store } from "../turn/store.js";
import { AllowanceSpent, withinAllowance } from "./allowance.js";
import { embed, TEXT_CHARACTERS, toVector, type Vector } from "./vector.js";

const CACHE_BYTES = 400_000_000;
const ENTRY_BYTES = 400;
const HASHES_PER_READ = 200;

export interface VectorDependencies {
  embedder: Embedder;
  store: Pick<Store, "readVectors" | "saveVectors" | "count">;
  limits: Limits;
}

interface Document {
  hash: string;
  text: string;
}

/** The vectors of functions and passages: from memory, else from the database, else from the model. */
export class DocumentVectors {
  readonly #dependencies: VectorDependencies;
  readonly #closed: AbortSignal;
  /** By the hash of the model and the text, so catalogs share what they have in common. */
  readonly #cache = new LRUCache<string, Vector>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ values }) => values.length + ENTRY_BYTES,
  });
  readonly #hashes = new WeakMap<Corpus, string[]>();
  #lastBatch: Promise<unknown> = Promise.resolve();

  constructor(dependencies: VectorDependencies, closed: AbortSignal) {
    this.#dependencies = dependencies;
    this.#closed = closed;
  }

  /** Undefined unless it is in memory. */
  get(corpus: Corpus, id: number): Vector | undefined {
    return this.#cache.get(this.#hashes.get(corpus)?.[id] ?? "");
  }

  /** Brings a corpus's vectors into memory. What a page's corpus costs is counted for `account`. */
  async fill(corpus: Corpus, account: string): Promise<void> {
    const pace = pacer(this.#closed);
    const hashes = this.#hashes.get(corpus) ?? [];
    this.#hashes.set(corpus, hashes);
    const missing = new Map<string, Document>();
    for (let id = 0; id < corpus.size; id++) {
      const text = corpus.textOf(id).slice(0, TEXT_CHARACTERS);
      const hash = hashes[id] ?? sha256(JSON.stringify([this.#dependencies.embedder.id, text]));
      hashes[id] = hash;
      if (!this.#cache.has(hash)) missing.set(hash, { hash, text });
      await pace();
    }
    for (const documents of inBatches([...missing.values()], HASHES_PER_READ)) {
      await this.#readStored(documents);
      await pace();
    }
    await this.#computeAll([...missing.values()], corpus.isFromPage ? account : undefined);
  }

  /** One failure may be about one text, so it doesn't hold up the other batches. Two in a row do. */
  async #computeAll(documents: Document[], account: string | undefined): Promise<void> {
    const failures: unknown[] = [];
    let hasJustFailed = false;
    for (const batch of inBatches(
      this.#lacking(documents),
      this.#dependencies.embedder.batchSize,
    )) {
      // One batch at a time in the whole server, so that two catalogs never pay for the same text.
      const computing = this.#lastBatch.then(() => this.#compute(batch, account));
      this.#lastBatch = computing.catch(() => {});
      try {
        await computing;
        hasJustFailed = false;
      } catch (error) {
        if (hasJustFailed || error instanceof AllowanceSpent) throw error;
        hasJustFailed = true;
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  async #compute(batch: Document[], account: string | undefined): Promise<void> {
    const { embedder, store } = this.#dependencies;
    // Another server may be working through the same texts.
    await this.#readStored(this.#lacking(batch));
    const documents = this.#lacking(batch);
    if (documents.length === 0) return;
    const texts = documents.map(({ text }) => text);
    const ask = (): Promise<Vector[]> => embed(embedder, texts, this.#closed);
    const vectors = await (account === undefined
      ? ask()
      : withinAllowance(account, texts.length, this.#dependencies, ask));
    const computed = documents.map(({ hash }, index) => [hash, vectors[index] as Vector] as const);
    for (const [hash, vector] of computed) this.#cache.set(hash, vector);
    await store.saveVectors(new Map(computed.map(([hash, { values }]) => [hash, values])));
  }

  async #readStored(documents: Document[]): Promise<void> {
    if (documents.length === 0) return;
    const stored = await this.#dependencies.store.readVectors(documents.map(({ hash }) => hash));
    for (const [hash, values] of stored) this.#cache.set(hash, toVector(values));
  }

  #lacking(documents: Document[]): Document[] {
    return documents.filter(({ hash }) => !this.#cache.has(hash));
  }
}

function* inBatches<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
