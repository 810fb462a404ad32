import type { UserMessage } from "./model.js";

export function userText({ context, text }: UserMessage): string {
  return context && text ? `${context}\n\n${text}` : context || text;
}
