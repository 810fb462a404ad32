import type { Limits } from "../base/limits.js";
import type { Catalogs } from "../context/catalogs.js";
import type { Model } from "../models/model.js";
import type { Quotas } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import type { ToolSource } from "../tools/server-tools.js";
import type { Store } from "../turn/store.js";
import type { Logger } from "../turn/telemetry.js";
import type { TurnWriter } from "../turn/turn-writer.js";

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
  log: TurnWriter;
  catalogs: Catalogs;
  quotas: Quotas;
  throttle: Throttle;
}
