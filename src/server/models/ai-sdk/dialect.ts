import type { JsonObject } from "../../../base/json.js";
import type { AssistantMessage, ModelTool, ProviderData } from "../model.js";
import { PORTABLE_SCHEMA, simplifyTool } from "../simplify-tool.js";
import type { PromptMessage } from "./prompt-message.js";

/** What one vendor needs that the AI SDK leaves to its caller. */
export interface Dialect {
  /** Rewrites a tool's schema to a form that the vendor accepts. */
  tool(tool: ModelTool): ModelTool & { strict?: boolean };
  providerOptions?: Record<string, JsonObject>;
  /** In place of `providerOptions` when users are shown the reasoning, if the vendor must be asked for it. */
  reasoningOptions?: Record<string, JsonObject>;
  /** Whether the model may write its reasoning into its text, between `<think>` tags. */
  hasThinkTags?: boolean;
  /** Without it, a result's files follow in a user's message: other adapters send them as JSON text. */
  takesFilesInResults?: boolean;
  /** Chooses what goes back of a part's provider data. By default all of it, or nothing if stale. */
  dataToReturn?(data: ProviderData, message: AssistantMessage): ProviderData | undefined;
  adjustPrompt?(prompt: PromptMessage[]): PromptMessage[];
  /** Leaves out of `providerOptions` what the vendor would refuse with this prompt. */
  adjustOptions?(options: ProviderData, prompt: PromptMessage[]): ProviderData;
}

export const unknownProviderDialect: Dialect = {
  tool: (tool) => simplifyTool(tool, PORTABLE_SCHEMA),
  hasThinkTags: true,
};
