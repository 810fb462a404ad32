import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import type { Catalogs } from "../context/catalogs.js";
import type { PromptOptions } from "../context/prompt.js";
import { Files } from "../files/files.js";
import type { Meaning } from "../meaning/meaning.js";
import type { Quotas } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import type { FindSettings, Settings } from "../settings/settings.js";
import type { Store } from "../turn/store.js";
import { checkTenant } from "../turn/tenant.js";
import type { Turn, User } from "../turn/turn.js";
import type { TurnWriter } from "../turn/turn-writer.js";
import type { CatalogChecker } from "./catalog-checker.js";

/** What is the same for everyone. It has no model and no tools: those are always some user's. */
export interface SharedDependencies extends PromptOptions {
  store: Store;
  writer: TurnWriter;
  catalogs: Catalogs;
  catalogChecker: CatalogChecker;
  meaning?: Meaning;
  throttle: Throttle;
  quotas: Quotas;
  files: Files;
  limits: Limits;
  logger: Logger;
  findSettings: FindSettings;
}

/** The same, with the instructions, limits and budgets of one user, and their model and tools. */
export interface UserDependencies extends SharedDependencies, Settings {}

/** `after` is the turn that the user goes on from, which must not be another tenant's. */
export async function dependenciesFor(
  user: User | undefined,
  after: Turn | undefined,
  shared: SharedDependencies,
): Promise<UserDependencies> {
  const settings = await shared.findSettings(user);
  checkTenant(after, settings.tenant);
  const own = { ...shared, ...settings, quotas: shared.quotas.for(settings) };
  const instructions = settings.ownInstructions ?? shared.instructions;
  return { ...own, instructions, files: new Files(own) };
}
