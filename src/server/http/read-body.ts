import type { ZodType } from "zod";
import { shorten } from "../../base/text.js";
import { defer } from "../../base/waiting.js";
import { AgentError, invalidRequest } from "../../protocol/errors.js";
import type { Limits } from "../base/limits.js";
import type { Meter } from "../quotas/throttle.js";

/** The speed of the slowest upload that is waited for. */
const BYTES_PER_MS = 10;

/**
 * A body is charged to its sender's share of the event loop as it arrives, a millisecond for this
 * many bytes, so that many unfinished uploads can't fill the memory.
 */
const BYTES_PER_BUSY_MS = 20_000;

/** A body up to this size is read in one piece, which spares Node a web stream and much CPU. */
const SMALL_BYTES = 10_000;

const MOST_ISSUES = 5_000;

/** Reads a JSON body within the limits of size, time and depth, and checks its shape. */
export async function readBody<Body>(
  request: Request,
  shape: ZodType<Body>,
  limits: Limits,
  meter?: Meter,
): Promise<Body> {
  const bytes = await readBytes(request, bodyLimit(limits.bodyBytes), limits, meter);
  if (!meter) return checkShape(parseJson(bytes, limits), shape);
  const value = await meter.run(() => parseJson(bytes, limits));
  return meter.run(() => checkShape(value, shape));
}

export function parseJson(bytes: Uint8Array, limits: Limits): unknown {
  checkStructure(bytes, limits);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw invalidRequest("invalid_json", "The request's body isn't valid JSON.");
  }
}

/** Comes before parsing, since a few megabytes of brackets take seconds and gigabytes to parse and check. */
function checkStructure(bytes: Uint8Array, { bodyLevels, bodyValues }: Limits): void {
  let levels = 0;
  let values = 0;
  let inString = false;
  for (let index = 0; index < bytes.length; index++) {
    const character = String.fromCharCode(bytes[index] as number);
    if (character === '"') {
      inString = !inString;
    } else if (inString) {
      // Skips what a backslash escapes, which may be a quote.
      if (character === "\\") index++;
    } else if (character === "[" || character === "{") {
      levels++;
      values++;
    } else if (character === "]" || character === "}") {
      levels--;
    } else if (character === ",") {
      values++;
    }
    if (levels > bodyLevels) {
      const message = `The request's body nests more than ${bodyLevels} levels deep.`;
      throw invalidRequest("body_too_deep", message, 413);
    }
    if (values > bodyValues) throw tooLarge(`${bodyValues.toLocaleString("en")} values`);
  }
}

function tooLarge(limit: string): AgentError {
  const message = `This is too much to send at once: the limit is ${limit}. Please send less.`;
  return invalidRequest("body_too_large", message, 413);
}

export function checkShape<Value>(value: unknown, shape: ZodType<Value>): Value {
  // Zod writes a message for every issue, and half a million take seconds and a gigabyte. It asks
  // this function about each, which makes it the place to give up.
  let issues = 0;
  const error = (): undefined => {
    if (++issues > MOST_ISSUES)
      throw invalidRequest(
        "invalid_request",
        `Over ${MOST_ISSUES} of the request's values are wrong.`,
      );
  };
  const result = shape.safeParse(value, { error });
  if (result.success) return result.data;
  const { path = [], message = "" } = result.error.issues[0] ?? {};
  throw invalidRequest(
    "invalid_request",
    shorten(`${path.join(".") || "The request"}: ${message}`, 500),
  );
}

/** How large a body may be, and what is said of a larger one. */
export interface BodyLimit {
  bytes: number;
  refusal(): AgentError;
}

export function bodyLimit(bytes: number): BodyLimit {
  return { bytes, refusal: () => tooLarge(`${bytes.toLocaleString("en")} bytes`) };
}

export async function readBytes(
  request: Request,
  limit: BodyLimit,
  limits: Limits,
  meter: Pick<Meter, "admit"> | undefined,
): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  await readChunks(request, limit, limits, meter, (chunk) => chunks.push(chunk));
  return Buffer.concat(chunks);
}

/**
 * Gives a body to `take` as it arrives, which may refuse the rest by throwing. A body that declares
 * too large a size is refused before any of it is read.
 */
export async function readChunks(
  request: Request,
  limit: BodyLimit,
  { bodyMs }: Limits,
  meter: Pick<Meter, "admit"> | undefined,
  take: (chunk: Uint8Array) => unknown,
): Promise<void> {
  const checkSize = (size: number): void => {
    if (size > limit.bytes) throw limit.refusal();
  };
  const declared = request.headers.get("content-length");
  checkSize(Number(declared));

  let size = 0;
  const start = performance.now();
  const late = defer<never>();
  const timer = setInterval(() => {
    if (performance.now() - start < bodyMs + size / BYTES_PER_MS) return;
    late.reject(
      invalidRequest("body_too_slow", "The connection is too slow. Please try again.", 408),
    );
  }, bodyMs / 5);
  const readAll = async (): Promise<void> => {
    const isSmall = declared !== null && Number(declared) <= SMALL_BYTES;
    // Cancelling the body would close the connection before the refusal is sent.
    const source = isSmall
      ? [new Uint8Array(await request.arrayBuffer())]
      : request.body?.values({ preventCancel: true });
    for await (const chunk of source ?? []) {
      size += chunk.length;
      checkSize(size);
      meter?.admit(chunk.length / BYTES_PER_BUSY_MS);
      await take(chunk);
    }
  };
  const cut = (error: unknown): never => {
    throw error instanceof AgentError
      ? error
      : invalidRequest("body_cut", "The connection was lost. Please try again.", 408);
  };
  await Promise.race([readAll().catch(cut), late.promise]).finally(() => clearInterval(timer));
}
