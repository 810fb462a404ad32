import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Connection } from "./client-address.js";

export type NodeListener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** What a body parser leaves on a request that it has read. Hono's adapter takes `rawBody` as the body. */
interface ParsedRequest extends IncomingMessage {
  body?: unknown;
  rawBody?: unknown;
}

/** Adapts `fetch` to `node:http` and Express, and leaves the host's global `Request` and `Response` alone. */
export function nodeListener(
  fetch: (request: Request, connection: Connection) => Promise<Response>,
): NodeListener {
  const listener = getRequestListener(fetch, { overrideGlobalObjects: false });
  return (request: ParsedRequest, response) => {
    if (request.readableEnded && !Buffer.isBuffer(request.rawBody))
      request.rawBody = toBytes(request.body);
    return listener(request, response);
  };
}

function toBytes(body: unknown): Buffer {
  if (Buffer.isBuffer(body)) return body;
  try {
    return Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
  } catch {
    // Missing, or too deep to write out. An empty body is refused as invalid JSON.
    return Buffer.alloc(0);
  }
}
