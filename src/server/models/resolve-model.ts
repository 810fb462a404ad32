import { isObject, type JsonObject } from "../../base/json.js";
import { amount, checkFields } from "../base/check-fields.js";
import { type AgUiSettings, createAgUiModel } from "./ag-ui/ag-ui-model.js";
import { type AiSdkModel, connectAiSdk } from "./ai-sdk/connect-ai-sdk.js";
import { unknownProviderDialect } from "./ai-sdk/dialect.js";
import { connectCompatible } from "./compatible/connect-compatible.js";
import { FULL_SIGHT } from "./file-content.js";
import { createLocalModel } from "./local/local-model.js";
import type { Model } from "./model.js";
import { createRemoteModel } from "./remote-model.js";
import { anthropic } from "./vendors/anthropic.js";
import { google } from "./vendors/google.js";
import { openai } from "./vendors/openai.js";
import { openRouterDialect } from "./vendors/openrouter.js";
import { connectVendor } from "./vendors/vendor.js";

export interface ModelSettings {
  /** One of the string forms of `ModelOption`, or, with `url`, that server's name for its model. */
  name: string;
  /** The base URL of an OpenAI-compatible server, such as `http://localhost:11434/v1`. */
  url?: string;
  /** Takes the place of the vendor's key variable. */
  key?: string;
  /** In tokens. For this model, it takes the place of the server's `contextWindow`. */
  contextWindow?: number;
  /**
   * For a vendor, the AI SDK's options, such as `{ openai: { reasoningEffort: "low" } }`.
   * With `url`, more fields for the request's body, such as `{ temperature: 0 }`.
   */
  providerOptions?: JsonObject;
}

/** A string is `openai:NAME`, `anthropic:NAME`, `google:NAME`, `local` or `local:SOURCE`. */
export type ModelOption = string | ModelSettings | AgUiSettings | AiSdkModel | Model;

const VENDORS = [openai, anthropic, google];

const FORMS =
  "Use openai:NAME, anthropic:NAME, google:NAME, local, local:FILE or local:HUB-NAME, " +
  "or give a plain name with the URL of an OpenAI-compatible server.";

/** Throws for a malformed option. Loads nothing and reaches nothing until the model is used. */
export function resolveModel(
  option: ModelOption = "local",
  { contextWindow }: { contextWindow?: number } = {},
): Model {
  if (typeof option === "string") return fromSettings({ name: option }, contextWindow);
  if (isObject(option as unknown)) {
    if ("specificationVersion" in option) return fromAiSdk(option, contextWindow);
    if ("generate" in option) return withContextWindow(option, contextWindow);
    if ("agUi" in option) return createAgUiModel(option, contextWindow);
    if (typeof option.name === "string") return fromSettings(option, contextWindow);
  }
  throw new TypeError(
    `The model must be a string, { name, url?, key? }, { agUi, headers? } or an AI SDK language model. ${FORMS}`,
  );
}

function fromSettings(settings: ModelSettings, serversWindow: number | undefined): Model {
  const {
    name,
    url,
    key: givenKey,
    contextWindow = serversWindow,
    providerOptions = {},
    ...unknown
  } = settings;
  // With a misspelt `url` or `key`, conversations would go to the vendor, under another account.
  const [misspelt] = Object.keys(unknown);
  if (misspelt) {
    throw new TypeError(
      `There is no option "model.${misspelt}". The options are name, url, key, contextWindow, providerOptions.`,
    );
  }
  checkFields({ contextWindow }, { contextWindow: amount }, "model.");
  const key = givenKey?.trim() || undefined;
  if (url !== undefined) {
    const server = parseServerUrl(url);
    if (!name.trim())
      throw new TypeError("Give the name of a model that the server at the URL has.");
    return createRemoteModel({ id: `compatible:${name}`, contextWindow, sight: FULL_SIGHT }, () =>
      connectCompatible({ name, url: server, key, extraBody: providerOptions }),
    );
  }

  const [, prefix, rest] = /^(\w+)(?::(\S.*))?$/.exec(name.trim()) ?? [];
  if (prefix === "local") return createLocalModel(rest, { contextWindow });
  const vendor = VENDORS.find(({ name }) => name === prefix);
  if (!vendor || !rest) throw new TypeError(`${JSON.stringify(name)} is not a model. ${FORMS}`);

  const { [vendor.name]: options = {}, ...misplaced } = providerOptions;
  if (!isObject(options) || Object.keys(misplaced).length > 0) {
    throw new TypeError(`providerOptions for ${name} must look like { ${vendor.name}: { ... } }.`);
  }
  return createRemoteModel(
    {
      id: `${prefix}:${rest}`,
      contextWindow: contextWindow ?? vendor.contextWindow(rest),
      reasons: vendor.reasons(rest),
      sight: vendor.sight,
    },
    () => connectVendor(vendor, rest, key, options),
  );
}

/** The messages don't repeat the URL, which may hold a secret. */
export function parseServerUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new TypeError("The model's URL must start with http:// or https://.");
  }
  if (url.username || url.password) {
    throw new TypeError("The model's URL can't hold a user name or password. Give a key instead.");
  }
  return url;
}

function fromAiSdk(model: AiSdkModel, contextWindow: number | undefined): Model {
  const { specificationVersion: version, provider, modelId } = model;
  if (version !== "v3" && version !== "v4") {
    throw new TypeError(
      `This AI SDK model follows specification ${version}, and Pagehand takes v3 and v4. ` +
        "Use its provider package for AI SDK 6 or 7.",
    );
  }
  if (typeof model.doStream !== "function" || typeof provider !== "string") {
    throw new TypeError("This AI SDK object is not a language model: it has no doStream method.");
  }
  const vendor = VENDORS.find((candidate) => candidate.recognizes(model));
  const dialect = {
    ...(vendor?.dialectFor(model) ?? unknownProviderDialect),
    ...(provider.startsWith("openrouter") && openRouterDialect),
  };
  return createRemoteModel(
    {
      id: `${provider}:${modelId}`,
      contextWindow: contextWindow ?? vendor?.contextWindow(modelId),
      reasons: vendor?.reasons(modelId),
      sight: vendor?.sight ?? FULL_SIGHT,
    },
    async () => connectAiSdk(() => model, dialect, version),
  );
}

function withContextWindow(model: Model, contextWindow: number | undefined): Model {
  if (contextWindow === undefined) return model;
  return {
    id: model.id,
    contextWindow,
    reasons: model.reasons,
    sight: model.sight,
    generate: model.generate.bind(model),
    prepare: model.prepare?.bind(model),
    close: model.close?.bind(model),
  };
}
