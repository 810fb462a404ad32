export type { FunctionOptions } from "../bindings/declare-function.js";
export { AgentChat } from "./agent-chat.js";
export { AgentProvider, type AgentProviderOptions } from "./agent-provider.js";
export {
  useAgentContext,
  useAgentFunction,
  useAgentNavigation,
  useAgentPageState,
  useAgentRenderer,
} from "./declaration-composables.js";
export { type Chat, useChat } from "./use-chat.js";
export { useAgentClient } from "./use-scope.js";
