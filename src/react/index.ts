"use client";

export type { FunctionOptions } from "../bindings/declare-function.js";
export { AgentChat, type AgentChatProps } from "./agent-chat.js";
export { AgentProvider, type AgentProviderProps } from "./agent-provider.js";
export {
  useAgentContext,
  useAgentFunction,
  useAgentNavigation,
  useAgentPageState,
  useAgentRenderer,
} from "./declaration-hooks.js";
export { type Chat, useChat } from "./use-chat.js";
export { useAgentClient } from "./use-scope.js";
