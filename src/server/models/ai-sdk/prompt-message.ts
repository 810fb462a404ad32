import type { JsonObject } from "../../../base/json.js";
import type { ProviderData } from "../model.js";

/** The part of the AI SDK's prompt format that we use. It is the same in v3 and v4. */
export type PromptMessage = { providerOptions?: ProviderData } & (
  | { role: "system"; content: string }
  | { role: "user" | "assistant" | "tool"; content: PromptPart[] }
);

export type PromptPart = { providerOptions?: ProviderData } & (
  | { type: "text" | "reasoning"; text: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input: JsonObject }
  | {
      type: "tool-result";
      toolCallId: string;
      toolName: string;
      output: { type: "text" | "error-text"; value: string };
    }
);
