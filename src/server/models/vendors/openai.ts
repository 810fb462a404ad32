import type { Dialect } from "../ai-sdk/dialect.js";
import { FULL_SIGHT } from "../file-content.js";
import type { ProviderData } from "../model.js";
import { FULL_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { readVariable, type Vendor } from "./vendor.js";

const dialect: Dialect = {
  // Responses makes a schema strict unless told not to, and every property then becomes required.
  tool: (tool) => ({ ...simplifyTool(tool, FULL_SCHEMA), strict: false }),
  // With nothing stored at OpenAI, the adapter asks for reasoning in encrypted form.
  providerOptions: { openai: { store: false } },
  reasoningOptions: { openai: { store: false, reasoningSummary: "auto" } },
  takesFilesInResults: true,
  dataToReturn: (data, { stale }) => (stale ? withoutItemIds(data) : data),
};

/** GPT-5 and later, except the variants that ChatGPT uses. */
const LARGE_GPT = /^gpt-[5-9](?!.*chat)/;

export const openai: Vendor = {
  name: "openai",
  keyVariables: ["OPENAI_API_KEY"],
  recognizes: ({ provider }) => /^(openai|azure)\.responses$/.test(provider),
  dialectFor: () => dialect,
  sight: FULL_SIGHT,
  contextWindow: (name) => (LARGE_GPT.test(name) ? 272_000 : 128_000),
  reasons: (name) => LARGE_GPT.test(name) || /^o\d/.test(name),

  async load(name, apiKey) {
    const { createOpenAI } = await import("@ai-sdk/openai");
    const baseURL = readVariable("OPENAI_BASE_URL") ?? "https://api.openai.com/v1";
    return { dialect, create: (fetch) => createOpenAI({ apiKey, baseURL, fetch }).responses(name) };
  },
};

/** An item's id is refused without its reasoning, but the model still needs a message's phase. */
function withoutItemIds(data: ProviderData): ProviderData {
  return Object.fromEntries(
    Object.entries(data).map(([vendor, { itemId: _, ...fields }]) => [vendor, fields]),
  );
}
