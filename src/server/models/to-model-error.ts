import { isObject } from "../../base/json.js";
import { ModelError, type ModelErrorCode } from "./model.js";

interface Failure {
  status: number | undefined;
  header(name: string): string | undefined;
  /** All that the provider said. It can quote a key or the conversation, so it is only matched. */
  text: string;
  labels: string[];
}

const BAD_KEY = /API_KEY_INVALID|invalid_api_key|authentication_error/;

/** OpenAI, Anthropic and Gemini. Gemini's per-minute limit speaks of a quota too, and passes. */
const NO_QUOTA = /insufficient_quota|credit balance is too low|"quotaId":\s*"\w*PerDay/;

const OVERFLOW = new RegExp(
  [
    "context[_ ](length|window|size|limit)", // OpenAI, vLLM, llama.cpp, LM Studio, Mistral
    "(prompt|input) is too long", // Anthropic, Bedrock
    "exceeds the maximum number of tokens", // Gemini
    "maximum (prompt|model) length", // xAI, vLLM
    "reduce the length of the messages", // Groq
  ].join("|"),
  "i",
);

/** What the AI SDK throws before it sends anything. Another try would end the same way. */
const NOT_SENT = /^AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|LoadSetting)Error$/;

/**
 * Classifies what the `openai` client, an AI SDK model or `fetch` threw. The result has no `cause`,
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
  const labels = new Set([failure.status, ...failure.labels, ...readCauses(error)]);
  const detail = [...labels].filter(Boolean).join(", ");
  return new ModelError(code, `${modelId} ${summary}${detail && ` (${detail})`}.`, {
    retryAfterMs: readRetryAfter(failure),
  });
}

function readFailure(error: Record<string, unknown>): Failure {
  const { headers, responseHeaders } = error;
  // An error in mid-stream has no HTTP status, but its body may name one.
  const body = error.error ?? error.data ?? (error instanceof Error ? undefined : error);
  const status = [error.statusCode, error.status, isObject(body) && body.code].find(
    (value): value is number => typeof value === "number" && value >= 400 && value < 600,
  );
  return {
    status,
    header: (name) =>
      headers instanceof Headers
        ? (headers.get(name) ?? undefined)
        : (responseHeaders as Record<string, string> | undefined)?.[name],
    text: `${error.message} ${error.responseBody ?? JSON.stringify(body)}`,
    labels: readLabels(body).slice(0, 4),
  };
}

function classify({ status, text }: Failure): [ModelErrorCode, string] {
  if (status === 402 || NO_QUOTA.test(text)) return ["rejected", "has no quota or credit left"];
  if (status === 401 || status === 403 || BAD_KEY.test(text)) {
    return ["unauthorized", "refused the API key"];
  }
  if (status === 429 || (!status && /rate_limit/.test(text))) {
    return ["rate_limited", "is limiting requests"];
  }
  if (status === 413 || OVERFLOW.test(text))
    return ["context_overflow", "found the prompt too long"];
  if (status === 404) return ["rejected", "was not found; check the model's name and URL"];
  if (!status) return ["unavailable", "could not be reached, or broke off"];
  if (status === 408 || status === 409 || status >= 500) return ["unavailable", "failed"];
  return ["rejected", "refused the request"];
}

/**
 * Names such as `invalid_request_error` and `tools[3].name`. Only an error's own fields are safe to
 * log: the same keys turn up in the arguments and results that it may quote.
 */
function readLabels(body: unknown, depth = 5): string[] {
  if (depth === 0) return [];
  if (Array.isArray(body)) return body.flatMap((item) => readLabels(item, depth - 1));
  if (!isObject(body)) return [];
  const own = [body.type, body.code, body.status, body.reason, body.param].filter(
    (label): label is string =>
      typeof label === "string" && /^(?!error$)[\w.[\]]{1,64}$/.test(label),
  );
  const inner = [body.error, body.details, isObject(body.response) && body.response.error];
  return [...own, ...inner.flatMap((part) => readLabels(part, depth - 1))];
}

/** Codes such as `ECONNREFUSED`, which each library wraps in an error of its own. */
function readCauses(error: unknown, depth = 4): string[] {
  if (!isObject(error) || depth === 0) return [];
  const own = typeof error.code === "string" && /^[A-Z_]+$/.test(error.code) ? [error.code] : [];
  return [...own, ...readCauses(error.cause, depth - 1)];
}

function readRetryAfter({ header, text }: Failure): number | undefined {
  const after = header("retry-after") ?? "";
  const wait = [
    Number.parseFloat(header("retry-after-ms") ?? ""),
    /^\d+(\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    // Gemini sends no header, but a RetryInfo in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}
