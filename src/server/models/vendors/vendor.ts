import type { JsonObject } from "../../../base/json.js";
import { type AiSdkModel, connectAiSdk } from "../ai-sdk/connect-ai-sdk.js";
import type { Dialect } from "../ai-sdk/dialect.js";
import { encodeBody } from "../encode-body.js";
import { ModelError, type Sight } from "../model.js";
import type { Send } from "../remote-model.js";

export interface Vendor {
  /** The prefix of its model strings, and its key in `providerOptions`. */
  name: string;
  keyVariables: string[];
  /** Whether an app's AI SDK model object reaches one of this vendor's models. */
  recognizes(model: AiSdkModel): boolean;
  dialectFor(model: AiSdkModel): Dialect;
  /** The smallest window in the model's family. Too small a guess only shortens history sooner. */
  contextWindow(name: string): number | undefined;
  reasons(name: string): boolean;
  sight: Sight;
  /** Imports the vendor's package, for a model that is given by name. */
  load(name: string, key: string): Promise<LoadedModel>;
}

interface LoadedModel {
  dialect: Dialect;
  /** Makes the AI SDK's model, which sends its requests with this `fetch`. */
  create(fetch: typeof globalThis.fetch): Pick<AiSdkModel, "doStream">;
}

export async function connectVendor(
  vendor: Vendor,
  name: string,
  givenKey: string | undefined,
  options: JsonObject,
): Promise<Send> {
  const key = givenKey ?? vendor.keyVariables.map(readVariable).find(Boolean);
  if (!key) {
    throw new ModelError(
      "not_configured",
      `The model ${vendor.name}:${name} needs an API key. Set ${vendor.keyVariables.join(" or ")} on the server.`,
    );
  }
  const { create, dialect } = await vendor.load(name, key);
  const withOwnersOptions = (defaults: Dialect["providerOptions"]): Dialect["providerOptions"] => ({
    [vendor.name]: { ...defaults?.[vendor.name], ...options },
  });
  return connectAiSdk(({ onActivity }) => create(watchedFetch(onActivity)), {
    ...dialect,
    providerOptions: withOwnersOptions(dialect.providerOptions),
    reasoningOptions: withOwnersOptions(dialect.reasoningOptions ?? dialect.providerOptions),
  });
}

/** Reports all bytes as they arrive. Gateways keep a stream alive with comments, which adapters skip. */
function watchedFetch(onBytes: () => void): typeof fetch {
  return async (url, init) => {
    const body = typeof init?.body === "string" ? await encodeBody(init.body) : init?.body;
    const response = await fetch(url, { ...init, body });
    if (!response.ok || !response.body) return response;
    const watcher = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, controller) {
        onBytes();
        controller.enqueue(bytes);
      },
    });
    return new Response(response.body.pipeThrough(watcher), response);
  };
}

/** A variable left blank, as in a `.env` template, counts as unset. */
export function readVariable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** The vendors' own SDKs take a base URL without the API version, and the AI SDK one with it. */
export function withVersion(baseUrl: string, version: string): string {
  const url = baseUrl.replace(/\/$/, "");
  return /\/v\d\w*$/.test(url) ? url : `${url}/${version}`;
}
