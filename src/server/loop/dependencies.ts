import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import type { Catalogs } from "../context/catalogs.js";
import type { PromptOptions } from "../context/prompt.js";
import type { Files } from "../files/files.js";
import type { OpenHelp } from "../help/help-library.js";
import type { Meaning } from "../meaning/meaning.js";
import type { Model } from "../models/model.js";
import type { Quotas } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import type { ToolSource } from "../tools/server-tools.js";
import type { Store } from "../turn/store.js";
import type { Turn } from "../turn/turn.js";

/** With the settings that the turn's user has now. Rejects with the error that the turn should end with. */
export type DependenciesForTurn = (turn: Turn) => Promise<LoopDependencies>;

/** For asking the model. */
export interface ModelDependencies {
  model: Model;
  quotas: Quotas;
  limits: Limits;
  logger: Logger;
}

/** For holding and running server tools. */
export interface ToolDependencies {
  toolSources: ToolSource[];
  files: Files;
  limits: Pick<Limits, "handlerMs" | "resultBytes">;
  logger: Logger;
  forTurn: DependenciesForTurn;
}

/** For a whole step. The loop writes only through its `LeasedTurn`. */
export interface LoopDependencies extends ModelDependencies, ToolDependencies, PromptOptions {
  store: Pick<Store, "listTurns" | "listUndoNotes">;
  fallbacks: Model[];
  catalogs: Catalogs;
  openHelp?: OpenHelp;
  meaning?: Meaning;
  throttle: Throttle;
  showReasoning?: boolean;
  limits: Limits;
}
