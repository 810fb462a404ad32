import { toError } from "../../../base/to-error.js";
import type { Embedder } from "../embedder.js";

/** The part of an AI SDK embedding model that is the same in its specifications 2 to 4. */
export interface AiSdkEmbeddingModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  readonly maxEmbeddingsPerCall?: PromiseLike<number | undefined> | number | undefined;
  doEmbed(options: {
    values: string[];
    abortSignal?: AbortSignal;
  }): PromiseLike<{ embeddings: number[][] }>;
}

const BATCH_SIZE = 64;

export function aiSdkEmbedder(id: string, load: () => Promise<AiSdkEmbeddingModel>): Embedder {
  return {
    id,
    batchSize: BATCH_SIZE,
    async embed(texts, abortSignal) {
      const model = await load();
      const most = (await model.maxEmbeddingsPerCall) || BATCH_SIZE;
      const vectors: number[][] = [];
      try {
        for (let start = 0; start < texts.length; start += most) {
          const values = texts.slice(start, start + most);
          vectors.push(...(await model.doEmbed({ values, abortSignal })).embeddings);
        }
      } catch (error) {
        throw new Error(describeFailure(error));
      }
      return vectors;
    },
  };
}

/** A provider's own message may quote the user's text, or the key. */
function describeFailure(thrown: unknown): string {
  const { name, statusCode } = toError(thrown) as Error & { statusCode?: number };
  if (statusCode && statusCode >= 400) return `Its server answered ${statusCode}.`;
  if (statusCode) return "Its server's answer holds no embeddings.";
  if (name === "AI_LoadAPIKeyError") return "It has no API key.";
  return `Its server can't be reached, or didn't answer in time (${name}).`;
}
