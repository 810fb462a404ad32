import { createContext, useContext } from "react";
import type { AgentScope } from "../bindings/agent-scope.js";
import type { AgentClient } from "../client/agent-client.js";

export const ScopeContext = createContext<AgentScope | undefined>(undefined);

export function useScope(): AgentScope {
  const scope = useContext(ScopeContext);
  if (!scope)
    throw new Error("Pagehand's hooks and <AgentChat> need an <AgentProvider> above them.");
  return scope;
}

/** The provider's client. Use it in effects and event handlers, not while rendering. */
export function useAgentClient(): AgentClient {
  return useScope().client;
}
