import { ReadableStream } from "node:stream/web";
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { createParser } from "eventsource-parser";
import type { User } from "../turn/turn.js";
import { headersFor, type McpHttpOptions } from "./options.js";

/** Asks for the user's headers before each request, so that a session outlives a token. */
export function httpTransport(
  options: McpHttpOptions,
  user: User | undefined,
): StreamableHTTPClientTransport {
  return new StreamableHTTPClientTransport(new URL(options.url), {
    async fetch(url, init) {
      const own = await headersFor(options, user);
      if (!own) throw new StreamableHTTPError(403, "The user may no longer use this server.");
      const headers = new Headers(init?.headers);
      for (const [name, value] of Object.entries(own)) headers.set(name, value);

      const response = await fetch(url, { ...init, headers });
      const streams = response.headers.get("content-type")?.startsWith("text/event-stream");
      if (!streams || !response.body || typeof init?.body !== "string") return response;
      const body = ReadableStream.from(failingIfCut(response.body, init.body));
      return new Response(body as BodyInit, response);
    },
  });
}

/**
 * The SDK leaves a request waiting when its stream ends with no reply. This ends that one request
 * with an error, which the SDK ignores if the reply did come.
 */
async function* failingIfCut(
  body: AsyncIterable<Uint8Array>,
  request: string,
): AsyncGenerator<Uint8Array> {
  let isResumable = false;
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent({ id }) {
      isResumable ||= Boolean(id);
    },
  });
  try {
    for await (const bytes of body) {
      if (!isResumable) parser.feed(decoder.decode(bytes, { stream: true }));
      yield bytes;
    }
    // A server that numbers its events may close the stream on purpose. The SDK asks for the rest.
    if (isResumable) return;
  } catch {
    // A broken stream ends the request in the same way.
  }
  const error = { code: ErrorCode.ConnectionClosed, message: "Connection closed" };
  const reply = { jsonrpc: "2.0", id: JSON.parse(request).id, error };
  yield Buffer.from(`\n\ndata: ${JSON.stringify(reply)}\n\n`);
}
