import type { Limits } from "../base/limits.js";
import type { OpenHelp } from "../help/help-library.js";
import type { Model } from "../models/model.js";
import type { ToolSource } from "../tools/server-tools.js";
import type { User } from "../turn/turn.js";

/** The agent as one user has it at one moment. */
export interface Settings {
  /** Set only if this user's differ from the server's. */
  ownInstructions?: string;
  model: Model;
  /** In order, for a step that `model` can't take. */
  fallbacks: Model[];
  toolSources: ToolSource[];
  /** Missing if the user has no help pages. */
  openHelp?: OpenHelp;
  limits: Limits;
  tenant?: string;
}

/** Rejects with an error that is fit for the user. It never gives other settings instead. */
export type FindSettings = (user: User | undefined) => Promise<Settings>;
