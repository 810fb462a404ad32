import type { AgentClient } from "../client/agent-client.js";
import { Cards } from "./cards.js";

/** Resolves once the framework has rendered every state update so far, or has had `mostMs` to. */
export type Committed = (mostMs?: number) => Promise<void>;

/** What the components under one provider share. Making one has no side effect. */
export class AgentScope {
  readonly client: AgentClient;
  readonly committed: Committed;
  readonly cards = new Cards();

  constructor(client: AgentClient, committed: Committed) {
    this.client = client;
    this.committed = committed;
  }
}

/** Keeps the client up to date with one component's declaration. `undefined` withdraws it. */
export type Declare<Declaration> = (declaration: Declaration | undefined) => void;
