import {
  InsufficientScopeError,
  isJSONRPCErrorResponse,
  ProtocolError,
  SdkError,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { toError } from "../../base/to-error.js";
import { NO_REPLY } from "./http-transport.js";
import { McpFailure } from "./mcp-failure.js";

/** Decides, from what the SDK threw for a request, whether the server ran it. */
export function classifyFailure(error: unknown): McpFailure {
  const cause = causeOf(error);
  if (error instanceof ProtocolError) {
    if (error.data === NO_REPLY) return new McpFailure("broken", cause);
    return new McpFailure("answered", `${error.code}: ${error.message}`);
  }
  if (error instanceof SdkHttpError) {
    // The standard's answer to a session that the server has forgotten is 404, and many say 400.
    if (error.status === 400 || error.status === 404) return new McpFailure("expired", cause);
    const answer = errorInBody(error.data.text);
    if (answer) return new McpFailure("answered", answer);
    return new McpFailure(error.status < 500 ? "unreached" : "broken", cause);
  }
  const wasRefused = error instanceof InsufficientScopeError || cause === "ECONNREFUSED";
  return new McpFailure(wasRefused ? "unreached" : "broken", cause);
}

/** Some servers give their answer to a request an HTTP error status. A proxy's page is no answer. */
function errorInBody(body: unknown): string | undefined {
  try {
    const reply = JSON.parse(String(body));
    if (!isJSONRPCErrorResponse(reply) || reply.id === undefined) return undefined;
    return `${reply.error.code}: ${reply.error.message}`;
  } catch {
    return undefined;
  }
}

/** A code and never a message, which may hold a response's body or an address with a key in it. */
export function causeOf(thrown: unknown): string {
  if (thrown instanceof SdkHttpError) return `HTTP ${thrown.status}`;
  if (thrown instanceof ProtocolError)
    return thrown.data === NO_REPLY ? "no reply" : `MCP error ${thrown.code}`;
  if (thrown instanceof SdkError && thrown.cause) return causeOf(thrown.cause);
  const error: NodeJS.ErrnoException = toError(thrown);
  const code = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? error.code;
  return typeof code === "string" ? code : error.name;
}
