import type { JsonObject } from "../../../base/json.js";
import { type AiSdkModel, connectAiSdk } from "../ai-sdk/connect-ai-sdk.js";
import type { Dialect } from "../ai-sdk/dialect.js";
import { ModelError } from "../model.js";
import type { Send } from "../remote-model.js";

export interface Vendor {
  /** The prefix of its model strings, and its key in `providerOptions`. */
  name: string;
  keyVariables: string[];
  /** Matches the `provider` of the AI SDK model objects that speak this vendor's protocol. */
  providers: RegExp;
  dialect: Dialect;
  /** The smallest window in the model's family. Too small a guess only shortens history sooner. */
  contextWindow(model: string): number | undefined;
  /** Imports the vendor's package. The model may come with a better dialect than `dialect`. */
  load(
    model: string,
    key: string,
  ): Promise<{ model: Pick<AiSdkModel, "doStream">; dialect?: Dialect }>;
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
  const { model, dialect = vendor.dialect } = await vendor.load(name, key);
  const providerOptions = {
    [vendor.name]: { ...dialect.providerOptions?.[vendor.name], ...options },
  };
  return connectAiSdk(model, { ...dialect, providerOptions });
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
