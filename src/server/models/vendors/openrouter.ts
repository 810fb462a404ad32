// OpenRouter sends every vendor's signed reasoning as `reasoning_details`, and needs them back. It is
// reached by URL, or as an app's AI SDK model object.

import { isObject, type Json, type JsonObject } from "../../../base/json.js";
import type { Dialect } from "../ai-sdk/dialect.js";
import type { AssistantMessage } from "../model.js";

/** Google's documented stand-in for a thought signature that can't be given. */
export const NO_SIGNATURE = "skip_thought_signature_validator";

export const openRouterDialect: Pick<Dialect, "dataToReturn" | "takesFilesInResults"> = {
  takesFilesInResults: false,
  dataToReturn(data, message) {
    const details = detailsToReturn(data.openrouter?.reasoning_details, message);
    return { openrouter: { reasoning_details: details } };
  },
};

/**
 * Gemini signs calls, and each signature names its call by id. The history has our ids in place of
 * OpenRouter's, so the signatures get ours too, in order. A stale message returns no reasoning, but
 * Gemini refuses a call with no signature at all, so it gets the stand-in.
 */
export function detailsToReturn(details: Json | undefined, message: AssistantMessage): Json[] {
  if (!Array.isArray(details)) return [];
  const callIds = message.parts.flatMap((part) => (part.type === "call" ? [part.id] : []));
  return details.flatMap((detail): Json[] => {
    const id = isGeminiSignature(detail) ? callIds.shift() : undefined;
    if (id === undefined) return message.stale ? [] : [detail];
    const signature = { ...(detail as JsonObject), id };
    return [message.stale ? { ...signature, data: NO_SIGNATURE } : signature];
  });
}

function isGeminiSignature(detail: Json): boolean {
  if (!isObject(detail) || detail.type !== "reasoning.encrypted") return false;
  return String(detail.format).startsWith("google-gemini");
}
