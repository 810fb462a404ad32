import type { JsonObject } from "../../../base/json.js";
import type { ProviderData } from "../model.js";

export type SpecificationVersion = "v3" | "v4";

/** The part of the AI SDK's prompt format that we use. Only files differ between v3 and v4. */
export type PromptMessage = { providerOptions?: ProviderData } & (
  | { role: "system"; content: string }
  | { role: "user" | "assistant" | "tool"; content: PromptPart[] }
);

export type PromptPart = { providerOptions?: ProviderData } & (
  | { type: "text" | "reasoning"; text: string }
  | PromptFile
  | { type: "tool-call"; toolCallId: string; toolName: string; input: JsonObject }
  | {
      type: "tool-result";
      toolCallId: string;
      toolName: string;
      output:
        | { type: "text" | "error-text"; value: string }
        | { type: "content"; value: ResultPart[] };
    }
);

/** `data` is base64, which v4 wraps. */
type PromptFile = {
  type: "file";
  mediaType: string;
  filename?: string;
  data: string | { type: "data"; data: string };
};

export type ResultPart =
  | { type: "text"; text: string }
  | PromptFile
  | { type: "image-data" | "file-data"; mediaType: string; filename?: string; data: string };
