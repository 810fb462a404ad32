import type { AgentClient } from "../client/agent-client.js";
import type { AgentClientOptions } from "../client/options.js";

/** The options of a client for the provider to own, or a client that stays the app's to destroy. */
export type ProviderOptions =
  | (AgentClientOptions & { client?: undefined })
  | ({ client: AgentClient } & Partial<Record<keyof AgentClientOptions, undefined>>);
