import contentDisposition from "content-disposition";
import type { Context } from "hono";
import type { Limits } from "../base/limits.js";
import { PacedBody, type Pieces } from "../http/paced-body.js";

export function attachmentHeaders(name: string, type: string): Record<string, string> {
  return { "content-type": type, "content-disposition": contentDisposition(name) };
}

/** If `pieces` fails, the response is cut off, so that half a file can't pass for a whole one. */
export function sendDownload(
  c: Context,
  pieces: AsyncIterable<string | Uint8Array>,
  headers: Record<string, string>,
  { readerMs }: Limits,
): Response {
  async function* write(): Pieces {
    yield* pieces;
  }
  return c.body(new PacedBody(write, { readerMs, connection: c.env }).stream, 200, headers);
}
