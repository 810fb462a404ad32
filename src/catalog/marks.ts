import type { FunctionDeclaration } from "../protocol/catalog.js";

// The system prompt explains these two.
export const READ_ONLY_MARK = "[read-only]";
export const APPROVAL_MARK = "[asks approval]";

/** A function's description, followed by the marks that say how freely the model may call it. */
export function withMarks(description: string, fn: FunctionDeclaration): string {
  const words = [description];
  if (fn.readOnly) words.push(READ_ONLY_MARK);
  if (fn.requiresApproval) words.push(APPROVAL_MARK);
  return words.join(" ");
}
