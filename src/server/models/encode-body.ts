import { letOthersRun } from "../base/pacer.js";

/** In characters. A smaller body is written and encoded in a few milliseconds. */
const LARGE_BODY = 1_000_000;

/**
 * The bytes of a request's JSON. With files that is up to 19 MB, so other requests are served
 * between writing it, encoding it and sending it.
 */
export async function encodeBody(json: string): Promise<Buffer<ArrayBuffer>> {
  if (json.length < LARGE_BODY) return Buffer.from(json);
  await letOthersRun();
  const bytes = Buffer.from(json);
  await letOthersRun();
  return bytes;
}
