import { wellFormed } from "../../base/text.js";
import { unlessAborted } from "../../base/waiting.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Embedder } from "../models/embedder.js";

/** Small models read no more than this, and it bounds what a text can cost. */
export const TEXT_CHARACTERS = 1_000;

const REQUEST_MS = 60_000;

/** A byte for each dimension, which ranks as well as four. */
export interface Vector {
  values: Int8Array;
  magnitude: number;
}

export function toVector(values: Int8Array): Vector {
  return { values, magnitude: Math.sqrt(dot(values, values)) };
}

/** Of two vectors of one length. It is 0 if one is missing or all zeros. */
export function cosine(a: Vector, b: Vector | undefined): number {
  if (!b) return 0;
  return dot(a.values, b.values) / (a.magnitude * b.magnitude) || 0;
}

/** Asks the model, and checks its answer. */
export async function embed(
  embedder: Embedder,
  texts: string[],
  closed: AbortSignal,
): Promise<Vector[]> {
  const request = new AbortController();
  const abort = (): void => request.abort(new Error("It didn't answer in time."));
  const timer = setTimeout(abort, REQUEST_MS).unref();
  closed.addEventListener("abort", abort);
  try {
    closed.throwIfAborted();
    const asking = outsideRequests(() => embedder.embed(texts.map(wellFormed), request.signal));
    const answers = await unlessAborted(asking, request.signal);
    if (answers.length !== texts.length)
      throw new Error(`It gave ${answers.length} vectors for ${texts.length} texts.`);
    const vectors = answers.map(quantize);
    // They would be stored, and go on matching nothing after the model is mended.
    if (vectors.every(({ magnitude }) => magnitude === 0)) throw new Error("It gave only zeros.");
    return vectors;
  } finally {
    clearTimeout(timer);
    closed.removeEventListener("abort", abort);
  }
}

function quantize(answer: ArrayLike<number>): Vector {
  const numbers = Array.from(answer);
  const largest = numbers.reduce((most, number) => Math.max(most, Math.abs(number)), 0);
  if (numbers.length === 0 || !Number.isFinite(largest))
    throw new Error("It gave a vector that isn't a list of numbers.");
  return toVector(Int8Array.from(numbers, (number) => Math.round((number / largest) * 127)));
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}
