import { type InjectionKey, inject } from "vue";
import type { AgentScope } from "../bindings/agent-scope.js";
import type { AgentClient } from "../client/agent-client.js";

export const SCOPE: InjectionKey<AgentScope> = Symbol("pagehand");

export function useScope(): AgentScope {
  const scope = inject(SCOPE, undefined);
  if (!scope) {
    throw new Error(
      "Pagehand's composables and <AgentChat> work in a component's setup, after app.use(AgentProvider, options).",
    );
  }
  return scope;
}

/** The app's client. Use it once mounted, not while rendering on a server. */
export function useAgentClient(): AgentClient {
  return useScope().client;
}
