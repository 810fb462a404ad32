/** A model that turns texts into vectors, which lie close together where the texts mean the same. */
export interface Embedder {
  /** Vectors are stored under it, so it differs between models. */
  id: string;
  /** How many texts to give it at once. */
  batchSize: number;
  /** A vector for each text. The message of a rejection is safe to log. */
  embed(texts: string[], signal: AbortSignal): Promise<ArrayLike<number>[]>;
  prepare?(): Promise<void>;
  close?(): Promise<void>;
}
