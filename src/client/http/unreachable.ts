import { AgentError } from "../../protocol/errors.js";
import { ROUTE_PREFIX } from "../../protocol/wire.js";

export function unreachable(baseUrl: string, cause: unknown): AgentError {
  const message = `Can't reach the agent at ${baseUrl}${ROUTE_PREFIX}. Check the connection, and that the server allows this origin.`;
  return new AgentError({ type: "network_error", code: "unreachable", message, cause });
}
