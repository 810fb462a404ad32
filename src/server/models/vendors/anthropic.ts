import { isObject } from "../../../base/json.js";
import type { Dialect } from "../ai-sdk/dialect.js";
import type { PromptMessage } from "../ai-sdk/prompt-message.js";
import { markCacheBreakpoints } from "../cache-breakpoints.js";
import { FULL_SIGHT } from "../file-content.js";
import type { ProviderData } from "../model.js";
import { FULL_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { readVariable, type Vendor, withVersion } from "./vendor.js";

/** Each provider package reads its own key. OpenRouter's reads Anthropic's too. */
const CACHE_MARK: ProviderData = {
  anthropic: { cacheControl: { type: "ephemeral" } },
  bedrock: { cachePoint: { type: "default" } },
};

/** These don't reason, and Bedrock refuses a cache mark for most of them. */
const BEFORE_CLAUDE_3_7 = /claude-(v2|instant|3-(?!7)|3\.5)/;

/** Providers that offer Claude among other vendors' models. */
const RESELLERS = /^(amazon-bedrock|openrouter|gateway)(\.|$)/;

const dialect: Dialect = {
  tool: (tool) => simplifyTool(tool, FULL_SCHEMA),
  adjustPrompt: (prompt) => addCacheMarks(prompt.flatMap(dropBlankText)),
  takesFilesInResults: true,
  adjustOptions: pauseManualThinking,
};

export const anthropic: Vendor = {
  name: "anthropic",
  keyVariables: ["ANTHROPIC_API_KEY"],
  recognizes: ({ provider, modelId }) =>
    provider.split(".").includes("anthropic") ||
    (RESELLERS.test(provider) && modelId.includes("claude")),

  dialectFor({ provider, modelId }) {
    const cannotCache = provider === "amazon-bedrock" && BEFORE_CLAUDE_3_7.test(modelId);
    if (!cannotCache) return dialect;
    return { ...dialect, adjustPrompt: (prompt) => prompt.flatMap(dropBlankText) };
  },

  // An image may have 5 MB as base64, which adds a third.
  sight: { ...FULL_SIGHT, imageBytes: 3.75 * 2 ** 20, imageSide: 8_000 },
  contextWindow: () => 200_000,
  reasons: (name) => name.includes("claude") && !BEFORE_CLAUDE_3_7.test(name),

  async load(name, apiKey) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    const host = readVariable("ANTHROPIC_BASE_URL") ?? "https://api.anthropic.com";
    const baseURL = withVersion(host, "v1");
    return { dialect, create: (fetch) => createAnthropic({ apiKey, baseURL, fetch })(name) };
  },
};

/**
 * With manual thinking on, the API refuses a turn whose first answer has none, as when it was left
 * out because history was shortened. The rest of that turn goes without.
 */
function pauseManualThinking(options: ProviderData, prompt: PromptMessage[]): ProviderData {
  const { thinking, ...others } = options.anthropic ?? {};
  if (!isObject(thinking) || thinking.type !== "enabled") return options;
  const first = prompt[prompt.findLastIndex(({ role }) => role === "user") + 1];
  const lacksThinking = first?.role === "assistant" && first.content[0]?.type !== "reasoning";
  return lacksThinking ? { ...options, anthropic: others } : options;
}

/** Claude sometimes writes a text block of white space, and the API refuses to take it back. */
function dropBlankText(message: PromptMessage): PromptMessage[] {
  if (message.role !== "assistant") return [message];
  const content = message.content.filter((part) => part.type !== "text" || part.text.trim());
  return content.some((part) => part.type !== "reasoning") ? [{ ...message, content }] : [];
}

function addCacheMarks(prompt: PromptMessage[]): PromptMessage[] {
  return markCacheBreakpoints(prompt, (message) => ({ ...message, providerOptions: CACHE_MARK }));
}
