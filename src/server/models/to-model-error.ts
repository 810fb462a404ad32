import { isObject } from "../../base/json.js";
import { ModelError, type ModelErrorCode, type ModelErrorDetails } from "./model.js";
import { type Failure, readFailure } from "./read-failure.js";

// Statuses alone don't tell failures apart: a 429 may be a busy minute, an empty account or a request
// that will never fit. These are the providers' own words for each.

const BAD_KEY = /API_KEY_INVALID|invalid_api_key|authentication_error/;

const NO_QUOTA = anyOf(
  /insufficient_quota/, // OpenAI
  /credit balance is too low/, // Anthropic
  /"quotaId":\s*"\w*PerDay/, // Gemini, whose limit for a minute speaks of a quota too
);

const FLAGGED = anyOf(
  /requires moderation|flagged_input/, // OpenRouter, with a 403
  /"code":\s*"(content_filter|content_policy_violation|invalid_prompt)"/, // Azure, OpenAI
);

const UNKNOWN_MODEL = anyOf(
  /model_not_found|model_decommissioned|invalid_model/, // OpenAI, Groq, Mistral
  /is not a valid model ID/, // OpenRouter
  /model identifier is invalid/, // Bedrock
);

/** These come with a 404 or a 500, which would pass for a missing model or an outage. */
const NO_SIGHT = anyOf(
  /image input is not supported|Unsupported content part type/, // llama.cpp
  /No endpoints found that support (image|file) input/, // OpenRouter
);

const OVERFLOW = anyOf(
  /context[_ ](length|window|size|limit)/, // OpenAI, vLLM, llama.cpp, LM Studio, Mistral
  /(prompt|input) is too long/, // Anthropic, Bedrock
  /exceeds the maximum number of tokens/, // Gemini
  /maximum (prompt|model) length/, // xAI, vLLM
  /reduce the length of the messages/, // Groq
  /Request too large/, // OpenAI and Groq, when one request is over the limit for a whole minute
);

const OUTPUT_LIMIT = anyOf(
  /max_(completion_)?tokens`? must be less than/, // Groq
  /supports at most \d+ completion tokens/, // OpenAI
  /maximum allowed number of output tokens/, // Anthropic
  /valid range of max_tokens/, // DeepSeek
  /cannot be greater than max_model_len/, // vLLM
  /maximum tokens you requested exceeds/, // Bedrock
  /or fewer max_tokens/, // OpenRouter, with a 402, when the credit left can't pay for that many
);

/**
 * Messages that state how many tokens a request may have. The figure is then used for every user, so
 * each pattern is anchored: later in a message, a provider may be quoting what a user wrote.
 */
const STATED_WINDOWS = [
  /^This (?:model|endpoint)'s maximum context length is (\d+)/, // OpenAI, vLLM, OpenRouter
  /^'max_tokens' or '\w+' is too large: \d+\. This model's maximum context length is (\d+)/, // vLLM
  /^Request too large for .{1,200} on tokens per min(?:ute)? \(TPM\): Limit (\d+)/, // OpenAI, Groq
  /^request \(\d+ tokens\) exceeds the available context size \((\d+)/, // llama.cpp
];

/** What the AI SDK throws before it sends anything. Another try would end the same way. */
const NOT_SENT = /^AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|LoadSetting)Error$/;

/**
 * Classifies what one of our adapters, an AI SDK model or `fetch` threw. The result has no `cause`,
 * because those errors carry the request and the response, which must stay out of logs.
 */
export function toModelError(modelId: string, thrown: unknown): ModelError {
  if (thrown instanceof ModelError) return thrown;
  const error = isObject(thrown) ? thrown : { message: thrown };
  if (error.name === "AI_LoadAPIKeyError") {
    return new ModelError("not_configured", `${modelId} has no API key. Give one to its provider.`);
  }
  const failure = readFailure(error);
  const [code, summary] = NOT_SENT.test(String(error.name))
    ? (["rejected", "could not send the request; check its options"] as const)
    : classify(failure);
  const labels = [...new Set([failure.status, ...failure.labels])].filter(Boolean);
  const detail = labels.length > 0 ? ` (${labels.join(", ")})` : "";
  return new ModelError(code, `${modelId} ${summary}${detail}.`, {
    retryAfterMs: failure.retryAfterMs,
    ...(code === "context_overflow" && readOverflow(failure)),
  });
}

function classify({ status, text }: Failure): [ModelErrorCode, string] {
  // This comes first, because such an error quotes the user's text, which may match anything below.
  if (FLAGGED.test(text)) return ["filtered", "refused the request after moderation"];
  if (OUTPUT_LIMIT.test(text)) return ["output_limit", "allows fewer output tokens"];
  if (status === 402 || NO_QUOTA.test(text)) return ["rejected", "has no quota or credit left"];
  if (NO_SIGHT.test(text)) return ["rejected", "takes no such file"];
  if (status === 404 || UNKNOWN_MODEL.test(text)) {
    return [
      "not_configured",
      "was not found. The model may be retired, or its name or URL may be wrong. Set a current model on the server",
    ];
  }
  if (status === 401 || status === 403 || BAD_KEY.test(text)) {
    return ["unauthorized", "refused the API key"];
  }
  const isLimited = status === 429 || (!status && text.includes("rate_limit"));
  if (isLimited && !text.includes("Request too large")) {
    return ["rate_limited", "is limiting requests"];
  }
  if (status === 413 || OVERFLOW.test(text)) {
    return ["context_overflow", "found the request too long"];
  }
  if (!status) return ["unavailable", "could not be reached, or broke off"];
  if (status === 408 || status === 409 || status >= 500) return ["unavailable", "failed"];
  return ["rejected", "refused the request"];
}

function readOverflow({ message }: Failure): ModelErrorDetails {
  const stated = STATED_WINDOWS.map((pattern) => pattern.exec(message)?.[1]).find(Boolean);
  return {
    contextWindow: Number(stated) || undefined,
    countsOutput: /completion|output|max_tokens|Request too large/.test(message),
  };
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}
