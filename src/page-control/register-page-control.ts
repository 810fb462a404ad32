import type { AgentClient } from "../client/agent-client.js";
import { defineRegistry } from "../client/define-registry.js";

export interface PageControlOptions {
  /** The part of the page that the agent may read and act on. */
  root?: Element;
  /** With `false`, the agent asks only where the page says `data-agent="confirm"`. */
  approval?: boolean;
}

/** Holds the functions that read and work the page. Returns a function that removes them. */
export function registerPageControl(
  client: AgentClient,
  _options: PageControlOptions = {},
): () => void {
  return client.addRegistry(defineRegistry({ name: "" }));
}
