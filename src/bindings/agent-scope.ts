import type { AgentClient } from "../client/agent-client.js";
import type { WatchArrival } from "../client/page/route.js";
import { arrivalWatcher, type Rendering } from "./arrival.js";
import { Cards } from "./cards.js";

/** What the components under one provider share. Making one has no side effect. */
export class AgentScope {
  readonly client: AgentClient;
  /** Resolves once the framework has rendered every state update so far, or with `false` if that takes too long. */
  readonly committed: () => Promise<boolean>;
  readonly watchArrival: WatchArrival;
  readonly cards = new Cards();

  constructor(client: AgentClient, rendering: Rendering) {
    this.client = client;
    this.committed = () => rendering.committed();
    this.watchArrival = arrivalWatcher(rendering);
  }
}

/** Keeps the client up to date with one component's declaration. `undefined` withdraws it. */
export type Declare<Declaration> = (declaration: Declaration | undefined) => void;
