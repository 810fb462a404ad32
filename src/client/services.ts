import type { Approvals } from "./approvals.js";
import type { ClientEvents, Emitter } from "./events.js";
import type { Runtime } from "./load-runtime.js";
import type { AgentClientOptions } from "./options.js";
import type { PageDeclarations } from "./page/page-declarations.js";
import type { PageLifecycle } from "./page/page-lifecycle.js";
import type { TabMemory } from "./tab-memory.js";
import type { Transport } from "./transport.js";

/** The parts of one client that driving a turn and running a call both need. */
export interface Services {
  options: AgentClientOptions;
  events: Emitter<ClientEvents>;
  transport: Transport;
  memory: TabMemory;
  offer: PageDeclarations;
  approvals: Approvals;
  lifecycle: PageLifecycle;
  loadRuntime(): Promise<Runtime>;
  warn(code: string, message: string): void;
  /** Tells subscribers that the snapshot is out of date. */
  changed(): void;
}
