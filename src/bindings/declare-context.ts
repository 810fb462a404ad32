import type { ContextSource } from "../client/page/page-declarations.js";
import type { AgentScope, Declare } from "./agent-scope.js";

export interface DeclaredContext {
  key: string;
  source: ContextSource;
}

export function declareContext({ client }: AgentScope): Declare<DeclaredContext> {
  let undo: (() => void) | undefined;
  return (declared) => {
    const previous = undo;
    // Set before the old one goes, so that the key keeps its place among the others.
    undo = declared && client.setContext(declared.key, declared.source);
    previous?.();
  };
}
