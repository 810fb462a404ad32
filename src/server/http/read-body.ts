import type { ZodType } from "zod";
import { invalidRequest } from "../../protocol/errors.js";
import { nestsDeeperThan } from "../../protocol/json.js";
import { shorten } from "../../protocol/text.js";
import { defer } from "../../protocol/waiting.js";
import type { Limits } from "../turn/limits.js";

/** The slowest upload that is waited for. */
const BYTES_PER_MS = 10;

/** Reads a JSON body within the limits of size, time and depth, and checks its shape. */
export async function readBody<Body>(
  request: Request,
  shape: ZodType<Body>,
  limits: Limits,
): Promise<Body> {
  const text = await readText(request, limits);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw invalidRequest("invalid_json", "The request's body isn't valid JSON.");
  }
  if (nestsDeeperThan(value, limits.bodyLevels)) {
    throw invalidRequest(
      "body_too_deep",
      `The request's body nests more than ${limits.bodyLevels} levels deep.`,
      413,
    );
  }
  return checkShape(value, shape);
}

export function checkShape<Value>(value: unknown, shape: ZodType<Value>): Value {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message = "" } = result.error.issues[0] ?? {};
  throw invalidRequest(
    "invalid_request",
    shorten(`${path.join(".") || "The request"}: ${message}`, 500),
  );
}

async function readText(request: Request, { bodyBytes, bodyMs }: Limits): Promise<string> {
  const tooLarge = (): Error =>
    invalidRequest(
      "body_too_large",
      `The request is larger than the limit of ${bodyBytes} bytes. Send less.`,
      413,
    );
  if (Number(request.headers.get("content-length")) > bodyBytes) throw tooLarge();
  const reader = request.body?.getReader();
  if (!reader) return "";

  const chunks: Uint8Array[] = [];
  let size = 0;
  const start = Date.now();
  const late = defer<never>();
  const timer = setInterval(() => {
    if (Date.now() - start < bodyMs + size / BYTES_PER_MS) return;
    late.reject(invalidRequest("body_too_slow", "The request's body arrived too slowly.", 408));
  }, bodyMs / 5);
  const readAll = async (): Promise<void> => {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      size += chunk.value.length;
      if (size > bodyBytes) throw tooLarge();
      chunks.push(chunk.value);
    }
  };
  const cut = (error: unknown): never => {
    throw size > bodyBytes
      ? error
      : invalidRequest("body_cut", "The request's body was cut off.", 408);
  };
  await Promise.race([readAll().catch(cut), late.promise]).finally(() => clearInterval(timer));
  return new TextDecoder().decode(Buffer.concat(chunks));
}
