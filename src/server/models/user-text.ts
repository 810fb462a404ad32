import type { UserMessage } from "./model.js";

/** A user's message as one text, with what was added to it first. */
export function userText({ context, matches, text }: UserMessage): string {
  return [context, matches, text].filter(Boolean).join("\n\n");
}
