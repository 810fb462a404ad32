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
  const refusal = (): Error => tooLarge(`${limits.bodyBytes.toLocaleString("en")} bytes`);
  const bytes = await readBytes(request, { bytes: limits.bodyBytes, refusal }, limits, meter);
  const parse = (): Body => {
    checkStructure(bytes, limits);
    return checkShape(parseJson(bytes), shape);
  };
  return meter ? meter.measure(parse) : parse();
}

function parseJson(bytes: Uint8Array): unknown {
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

function tooLarge(limit: string): Error {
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
  refusal(): Error;
}

/** A body that declares too large a size is refused before any of it is read. */
export async function readBytes(
  request: Request,
  limit: BodyLimit,
  { bodyMs }: Limits,
  meter: Pick<Meter, "admit"> | undefined,
): Promise<Buffer<ArrayBuffer>> {
  const checkSize = (size: number): void => {
    if (size > limit.bytes) throw limit.refusal();
  };
  const declared = request.headers.get("content-length");
  checkSize(Number(declared));

  const chunks: Uint8Array[] = [];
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
      chunks.push(chunk);
    }
  };
  const cut = (error: unknown): never => {
    throw error instanceof AgentError
      ? error
      : invalidRequest("body_cut", "The connection was lost. Please try again.", 408);
  };
  await Promise.race([readAll().catch(cut), late.promise]).finally(() => clearInterval(timer));
  return Buffer.concat(chunks);
}
