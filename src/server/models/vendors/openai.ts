import { FULL_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { readVariable, type Vendor } from "./vendor.js";

export const openai: Vendor = {
  name: "openai",
  keyVariables: ["OPENAI_API_KEY"],
  providers: /^(openai|azure)\.responses$/,

  dialect: {
    // Responses makes a schema strict unless told not to, and every property then becomes required.
    tool: (tool) => ({ ...simplifyTool(tool, FULL_SCHEMA), strict: false }),
    // With nothing stored at OpenAI, the adapter asks for reasoning in encrypted form.
    providerOptions: { openai: { store: false } },
    // An item's id is refused without its reasoning, but the model still needs a message's phase.
    keepWhenStale: (data) =>
      Object.fromEntries(
        Object.entries(data).map(([vendor, { itemId: _, ...fields }]) => [vendor, fields]),
      ),
  },

  contextWindow: (model) => (/^gpt-[5-9](?!.*chat)/.test(model) ? 272_000 : 128_000),

  async load(model, apiKey) {
    const { createOpenAI } = await import("@ai-sdk/openai");
    const baseURL = readVariable("OPENAI_BASE_URL") ?? "https://api.openai.com/v1";
    return { model: createOpenAI({ apiKey, baseURL }).responses(model) };
  },
};
