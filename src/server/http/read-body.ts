import type { ZodType } from "zod";
import { defer } from "../../base/waiting.js";
import { AgentError, invalidRequest } from "../../protocol/errors.js";
import type { Limits } from "../base/limits.js";
import { runUncharged } from "../base/pacer.js";
import type { Meter } from "../quotas/throttle.js";
import { bodyTooLarge, parseBody } from "./parse-body.js";

/** The speed of the slowest upload that is waited for. */
const BYTES_PER_MS = 10;

/**
 * A body is charged to its sender's share of the event loop as it arrives, a millisecond for this
 * many bytes, so that many unfinished uploads can't fill the memory.
 */
const BYTES_PER_BUSY_MS = 20_000;

/** A body up to this size is read in one piece, which spares Node a web stream and much CPU. */
const SMALL_BYTES = 10_000;

/** Reads a JSON body within the limits of size, time and depth, and checks its shape. */
export async function readBody<Body>(
  request: Request,
  shape: ZodType<Body>,
  limits: Limits,
  meter?: Meter,
): Promise<Body> {
  const bytes = await readBytes(request, bodyLimit(limits.bodyBytes), limits, meter);
  const run = meter?.run ?? runUncharged();
  return parseBody(await run(() => new TextDecoder().decode(bytes)), shape, limits, run);
}

/** How large a body may be, and what is said of a larger one. */
export interface BodyLimit {
  bytes: number;
  refusal(): AgentError;
}

export function bodyLimit(bytes: number): BodyLimit {
  return { bytes, refusal: () => bodyTooLarge(`${bytes.toLocaleString("en")} bytes`) };
}

export async function readBytes(
  request: Request,
  limit: BodyLimit,
  limits: Limits,
  meter: Pick<Meter, "admit"> | undefined,
): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  await streamBody(request, limit, limits, meter, (chunk) => chunks.push(chunk));
  return Buffer.concat(chunks);
}

/**
 * Gives a body to `take` as it arrives, which may refuse the rest by throwing. A body that declares
 * too large a size is refused before any of it is read.
 */
export async function streamBody(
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
