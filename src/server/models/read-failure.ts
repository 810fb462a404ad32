import { isObject } from "../../base/json.js";

/** What a failed request tells us, whichever library made it. */
export interface Failure {
  status: number | undefined;
  /** All that the provider said. It can quote a key or the conversation, so it is never logged. */
  text: string;
  /** The provider's own sentence about the error. It is never logged either. */
  message: string;
  /** The provider's and the network's error codes, which are safe to log. */
  labels: string[];
  retryAfterMs: number | undefined;
}

/** Reads an error of a compatible server, an AI SDK model or `fetch`, or one sent in mid-stream. */
export function readFailure(error: Record<string, unknown>): Failure {
  const body = error.error ?? error.data ?? (error instanceof Error ? undefined : error);
  // An error in mid-stream has no HTTP status, but its body may name one.
  const status = [error.statusCode, error.status, isObject(body) && body.code].find(
    (value): value is number => typeof value === "number" && value >= 400 && value < 600,
  );
  const text = `${error.message} ${error.responseBody ?? JSON.stringify(body)}`;
  return {
    status,
    text,
    message: readMessage(body) ?? String(error.message),
    labels: [...readLabels(body).slice(0, 4), ...readCauses(error)],
    retryAfterMs: readRetryAfter(error, text),
  };
}

function readMessage(body: unknown): string | undefined {
  if (typeof body === "string") return body;
  if (!isObject(body)) return undefined;
  return typeof body.message === "string" ? body.message : readMessage(body.error);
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

function readRetryAfter(error: Record<string, unknown>, text: string): number | undefined {
  const after = readHeader(error, "retry-after");
  const isSeconds = /^\d+(\.\d+)?$/.test(after);
  const wait = [
    Number.parseFloat(readHeader(error, "retry-after-ms")),
    isSeconds ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    // Gemini sends no header, but a RetryInfo in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

function readHeader({ headers, responseHeaders }: Record<string, unknown>, name: string): string {
  if (headers instanceof Headers) return headers.get(name) ?? "";
  return (responseHeaders as Record<string, string> | undefined)?.[name] ?? "";
}
