import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { User } from "../turn/turn.js";
import { headersFor, type McpHttpOptions } from "./options.js";

/** The `data` of the error that stands in for a missing reply. No server can send a symbol. */
export const NO_REPLY = Symbol("no reply");

type Send = StreamableHTTPClientTransport["send"];

/** The SDK's Streamable HTTP transport, with one user's headers. */
export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(options: McpHttpOptions, user: User | undefined) {
    super(new URL(options.url), {
      // The headers are asked for before each request, so that a session outlives a token.
      async fetch(url, init) {
        const userHeaders = await headersFor(options, user);
        if (!userHeaders) {
          const message = "The user may no longer use this server.";
          throw new SdkHttpError(SdkErrorCode.ClientHttpForbidden, message, { status: 403 });
        }
        const headers = new Headers(init?.headers);
        for (const [name, value] of Object.entries(userHeaders)) headers.set(name, value);
        return fetch(url, { ...init, headers });
      },
    });
  }

  /**
   * The SDK leaves a request waiting when its stream ends with no reply. This ends that one request
   * with an error, which the SDK ignores if the reply did come.
   */
  override send(...[message, options]: Parameters<Send>): ReturnType<Send> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = { code: ProtocolErrorCode.InternalError, message: "No reply", data: NO_REPLY };
    const failRequest = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { onRequestStreamEnd: failRequest, ...options });
  }
}
