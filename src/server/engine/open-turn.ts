import type { Locale } from "../../protocol/wire.js";
import type { Catalogs } from "../context/catalogs.js";
import { createPreface } from "../context/preface.js";
import { accountOf } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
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

export interface OpeningDependencies {
  catalogs: Catalogs;
  throttle: Throttle;
  toolSources: ToolSource[];
}

export async function openTurn(
  { caller, text, page, locale }: OpeningInput,
  { catalogs, throttle, toolSources }: OpeningDependencies,
): Promise<Opening> {
  const lists = await listTools(toolSources, caller.user);
  const server = await catalogs.saveServerTools(caller.owner, lists);
  const meter = throttle.meter(accountOf(caller));
  const joined = await catalogs.joined(page.catalog, server);
  // Requests that were let in together mustn't each build an index once the share is spent.
  meter.admit(0);
  const toolset = await catalogs.toolset(page.catalog, server, meter);
  return {
    preface: meter.measure(() => createPreface(text, page, locale, joined, toolset)),
    setup: { page: page.catalog, server },
    warnings: joined.warnings,
  };
}
