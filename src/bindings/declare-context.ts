import type { ContextSource } from "../client/page/page-declarations.js";
import type { AgentScope, Declare } from "./agent-scope.js";

export interface DeclaredContext {
  key: string;
  source: ContextSource;
}

export function declareContext({ client }: AgentScope): Declare<DeclaredContext> {
  let remove: (() => void) | undefined;
  return (declared) => {
    const previous = remove;
    // Set before the old one goes, so that the key keeps its place among the others.
    remove = declared && client.setContext(declared.key, declared.source);
    previous?.();
  };
}
