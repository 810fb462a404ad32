import type { ModelMessage, Prompt } from "../models/model.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { instructions, type PromptOptions, withoutMatches } from "./prompt.js";

/**
 * For a model too small to look functions up. The page's current functions, or the best matches for
 * `query` among many, are its tools, in place of the guide, the signatures and the built-in tools.
 */
export function simplifiedPrompt(
  offer: JoinedCatalog,
  query: string,
  messages: ModelMessage[],
  options: PromptOptions,
): Prompt {
  return {
    system: instructions(offer.catalog, options),
    tools: offer.shortlist(query),
    messages: messages.map((message) =>
      message.role === "user" ? { ...message, context: withoutMatches(message.context) } : message,
    ),
  };
}
