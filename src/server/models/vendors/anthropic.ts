import { isObject } from "../../../base/json.js";
import type { PromptMessage } from "../ai-sdk/to-prompt.js";
import type { ProviderData } from "../model.js";
import { FULL_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { readVariable, type Vendor, withVersion } from "./vendor.js";

export const anthropic: Vendor = {
  name: "anthropic",
  keyVariables: ["ANTHROPIC_API_KEY"],
  providers: /(^|\.)anthropic(\.|$)/,

  dialect: {
    tool: (tool) => simplifyTool(tool, FULL_SCHEMA),
    adjustPrompt: (prompt) => addCacheBreakpoints(prompt.flatMap(dropBlankText)),
    adjustOptions: pauseManualThinking,
  },

  contextWindow: () => 200_000,

  async load(model, apiKey) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    const host = readVariable("ANTHROPIC_BASE_URL") ?? "https://api.anthropic.com";
    return { model: createAnthropic({ apiKey, baseURL: withVersion(host, "v1") })(model) };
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

/**
 * Marks the system prompt (which covers the tools), the end of this request and the end of the
 * previous one. The API looks back only 20 blocks from a mark, and one step can add more.
 */
function addCacheBreakpoints(prompt: PromptMessage[]): PromptMessage[] {
  const previousEnd = prompt.findLastIndex(({ role }) => role === "assistant") - 1;
  return prompt.map((message, index) =>
    message.role === "system" || index === previousEnd || index === prompt.length - 1
      ? { ...message, providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } }
      : message,
  );
}
