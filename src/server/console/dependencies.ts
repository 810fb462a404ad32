import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import type { Ledger } from "../store/ledger/ledger.js";
import type { Store } from "../turn/store.js";
import type { ConsoleOptions } from "./options.js";

export interface ConsoleDependencies {
  options: ConsoleOptions;
  store: Store & { ledger: Ledger };
  limits: Limits;
  /** False if `forUser` may give other limits, or if those of the running server aren't known. */
  hasFixedLimits: boolean;
  /** Whether users get the model's reasoning. It can quote the owner's instructions. */
  showReasoning: boolean;
  logger: Logger;
  /** Deletes a user's data, or their part of one tenant's, and ends their running turns. */
  deleteOwner(owner: string, tenant: string | undefined): Promise<unknown>;
  /** Throws while the server can't take requests. */
  checkOpen(): void;
}
