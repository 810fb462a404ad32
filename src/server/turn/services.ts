import type { Catalogs } from "./catalogs.js";
import type { Limits } from "./limits.js";
import type { Model } from "./model.js";
import type { Quotas } from "./quotas.js";
import type { ToolSource } from "./server-tools.js";
import type { Store } from "./store.js";
import type { Logger } from "./telemetry.js";
import type { Throttle } from "./throttle.js";
import type { TurnLog } from "./turn-log.js";

export interface EngineOptions {
  store: Store;
  model: Model;
  limits: Limits;
  logger: Logger;
  toolSources: ToolSource[];
  /** In tokens. */
  contextWindow?: number;
  instructions?: string;
  ignorePersona?: boolean;
  retentionMs?: number;
}

/** The parts of one engine that its operations share. */
export interface Services extends EngineOptions {
  log: TurnLog;
  catalogs: Catalogs;
  quotas: Quotas;
  throttle: Throttle;
}
