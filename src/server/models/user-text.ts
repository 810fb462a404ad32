import type { UserMessage, UserPart } from "./model.js";

/** The user's own words. */
export function textOfParts(parts: readonly UserPart[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

/** A user's message as one text, with what was added to it first. */
export function userText({ context, matches, parts }: UserMessage): string {
  return [context, matches, textOfParts(parts)].filter(Boolean).join("\n\n");
}
