import type { JsonObject } from "../../../base/json.js";
import type { ModelTool, ProviderData } from "../model.js";
import { PORTABLE_SCHEMA, simplifyTool } from "../simplify-tool.js";
import type { PromptMessage } from "./to-prompt.js";

/** What one vendor needs that the AI SDK leaves to its caller. */
export interface Dialect {
  tool(tool: ModelTool): ModelTool & { strict?: boolean };
  providerOptions?: Record<string, JsonObject>;
  /** What may still go back of a stale message's provider data. By default, nothing. */
  keepWhenStale?(data: ProviderData): ProviderData | undefined;
  adjustPrompt?(prompt: PromptMessage[]): PromptMessage[];
  /** Leaves out of `providerOptions` what the vendor would refuse with this prompt. */
  adjustOptions?(options: ProviderData, prompt: PromptMessage[]): ProviderData;
}

export const genericDialect: Dialect = { tool: (tool) => simplifyTool(tool, PORTABLE_SCHEMA) };
