import type { AgentClient } from "../../client/agent-client.js";
import { defineRegistry } from "../../client/define-registry.js";

/** Holds the functions that the page's forms declare. Returns a function that removes them. */
export function registerForms(client: AgentClient): () => void {
  return client.addRegistry(defineRegistry({ name: "" }));
}
