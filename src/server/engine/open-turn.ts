import type { Locale } from "../../protocol/wire.js";
import type { Catalogs } from "../context/catalogs.js";
import { createPreface } from "../context/preface.js";
import type { PromptOptions } from "../context/prompt.js";
import type { OpenHelp } from "../help/help-library.js";
import type { Meaning } from "../meaning/meaning.js";
import { accountOf } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import type { Settings } from "../settings/settings.js";
import type { ToolSource } from "../tools/server-tools.js";
import { listTools } from "../tools/server-tools.js";
import type { Caller, Page, Turn } from "../turn/turn.js";

/** What a turn's first request to the model is made from, beside the user's message. */
export type Opening = Pick<Turn, "preface" | "setup" | "warnings">;

export interface OpeningInput {
  caller: Caller;
  text: string;
  page: Page;
  locale: Locale | undefined;
}

export interface OpeningDependencies extends PromptOptions {
  catalogs: Catalogs;
  throttle: Throttle;
  toolSources: ToolSource[];
  openHelp?: OpenHelp;
  meaning?: Meaning;
}

/** What a turn keeps of whoever starts it, or takes it up again. */
export function callerFields(
  caller: Caller,
  { ownInstructions, tenant }: Settings,
): Pick<Turn, "user" | "account" | "instructions" | "tenant"> {
  return { user: caller.user, account: accountOf(caller), instructions: ownInstructions, tenant };
}

export async function openTurn(
  { caller, text, page, locale }: OpeningInput,
  dependencies: OpeningDependencies,
): Promise<Opening> {
  const { catalogs, throttle, toolSources, meaning } = dependencies;
  const lists = await listTools(toolSources, caller.user);
  const server = await catalogs.saveServerTools(caller.owner, lists);
  const account = accountOf(caller);
  const meter = throttle.meter(account);
  const joined = await catalogs.joined(page.catalog, server);
  const help = await dependencies.openHelp?.();
  // Requests that were let in together mustn't each build a toolset once the share is spent.
  meter.admit(0);
  const setup = { page: page.catalog, server, ...(help && { hasHelp: true }) };
  const toolset = await catalogs.toolset(setup, dependencies, meter);
  const docs = { joined, help, meaning, account, meter };
  return {
    preface: await createPreface(text, page, locale, docs, toolset),
    setup,
    warnings: joined.warnings,
  };
}
