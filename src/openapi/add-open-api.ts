import type { AgentClient } from "../client/agent-client.js";
import { fromOpenApi } from "./from-open-api.js";

/** For the element's `openapi` attribute. Resolves with a function that removes the operations. */
export async function addOpenApi(client: AgentClient, document: unknown): Promise<() => void> {
  return client.addRegistry(await fromOpenApi(String(document)));
}
