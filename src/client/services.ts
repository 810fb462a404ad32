import type { AgentError } from "../protocol/errors.js";
import type { Approvals, Questions } from "./calls/waitlist.js";
import type { ClientEvents, Emitter } from "./events.js";
import type { PageFiles } from "./files/page-files.js";
import type { Connectivity } from "./http/connectivity.js";
import type { AgentClientOptions } from "./options.js";
import type { PageDeclarations } from "./page/page-declarations.js";
import type { Handover } from "./tab/handover.js";
import type { PageLifecycle } from "./tab/page-lifecycle.js";
import type { Readiness } from "./tab/readiness.js";
import type { TabMemory } from "./tab/tab-memory.js";
import type { TurnStore } from "./turn/turn-store.js";
import type { KeptInMemory } from "./undo/kept-call.js";

export type Parts = typeof import("./parts.js").PARTS;

/** What the app has set up on a client. It stays when the client switches to another server. */
export interface App {
  events: Emitter<ClientEvents>;
  declarations: PageDeclarations;
  parts: Parts;
  warn(code: string, message: string): void;
  /** Tells subscribers that the snapshot is out of date. */
  changed(): void;
}

/** The world outside a turn's record, which only effects touch. */
export interface Services extends App {
  /** Its `baseUrl` is absolute wherever it can be, and has no trailing slash. */
  options: AgentClientOptions;
  turns: TurnStore;
  connectivity: Connectivity;
  files: PageFiles;
  handover: Handover;
  memory: TabMemory;
  approvals: Approvals;
  questions: Questions;
  lifecycle: PageLifecycle;
  readiness: Readiness;
  /** By call id: what `undo` needs of this page's calls, where IndexedDB doesn't have it. */
  undoMemory: Map<string, KeptInMemory>;
  /** The server has said who the user is, by an opaque tag. */
  onUserKnown(owner: string): void;
  /** Someone else is signed in now, or nobody is. */
  onUserGone(error: AgentError): void;
}
