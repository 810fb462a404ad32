import { checkFields, string, text } from "../base/check-fields.js";
import { type AiSdkEmbeddingModel, aiSdkEmbedder } from "./ai-sdk/ai-sdk-embedder.js";
import type { Embedder } from "./embedder.js";
import { createLocalEmbedder } from "./local/local-embedder.js";
import { parseServerUrl } from "./resolve-model.js";
import { readVariable } from "./vendors/vendor.js";

export interface EmbeddingsSettings {
  /** One of the string forms of `EmbeddingsOption`, or, with `url`, that server's name for its model. */
  name: string;
  /** The base URL of an OpenAI-compatible server, such as `http://localhost:11434/v1`. */
  url?: string;
  key?: string;
}

/** A string is `local`, `local:HUB-NAME` or `openai:NAME`. */
export type EmbeddingsOption = string | EmbeddingsSettings | AiSdkEmbeddingModel;

const FORMS =
  "Use local, local:HUB-NAME, openai:NAME, a plain name with the URL of an OpenAI-compatible server, or an AI SDK embedding model.";

/** Throws for a malformed option. Loads nothing and reaches nothing until the model is used. */
export function resolveEmbedder(option: EmbeddingsOption): Embedder {
  if (typeof option === "string") return fromSettings({ name: option });
  if (!("specificationVersion" in option)) return fromSettings(option);
  if (typeof option.doEmbed !== "function")
    throw new TypeError("This AI SDK object is not an embedding model: it has no doEmbed method.");
  return aiSdkEmbedder(`${option.provider}:${option.modelId}`, async () => option);
}

function fromSettings(settings: EmbeddingsSettings): Embedder {
  checkFields(settings, { name: text, url: text, key: string }, "embeddings.");
  const { name, url } = settings;
  const key = settings.key?.trim() || undefined;
  if (name === undefined) throw new TypeError(`embeddings needs a name. ${FORMS}`);
  if (url !== undefined) {
    const baseURL = parseServerUrl(url).href;
    // With no key at all, the adapter would send OPENAI_API_KEY to this server.
    return openAiEmbedder(`${baseURL} ${name}`, name, { baseURL, key: key ?? "none" });
  }
  const [, prefix, rest] = /^(\w+)(?::(\S+))?$/.exec(name.trim()) ?? [];
  if (prefix === "local") return createLocalEmbedder(rest);
  if (prefix === "openai" && rest) return openAiEmbedder(name, rest, { key });
  throw new TypeError(`${JSON.stringify(name)} is not an embedding model. ${FORMS}`);
}

function openAiEmbedder(
  id: string,
  name: string,
  { baseURL, key }: { baseURL?: string; key: string | undefined },
): Embedder {
  return aiSdkEmbedder(id, async () => {
    const apiKey = key ?? readVariable("OPENAI_API_KEY");
    if (!apiKey) throw new Error("It needs an API key. Set OPENAI_API_KEY on the server.");
    const { createOpenAI } = await import("@ai-sdk/openai");
    return createOpenAI({ baseURL, apiKey }).embedding(name);
  });
}
