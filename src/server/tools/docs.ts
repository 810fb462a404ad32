import type { HelpPages } from "../help/help-pages.js";
import type { Meaning } from "../meaning/meaning.js";
import type { Meter } from "../quotas/throttle.js";
import type { JoinedCatalog } from "./joined-catalog.js";

/** All that can be looked up for one user, and whom that work is counted for. */
export interface Docs {
  joined: JoinedCatalog;
  help: HelpPages | undefined;
  /** Only a server with `embeddings` has it. */
  meaning: Meaning | undefined;
  account: string;
  meter: Meter;
}
