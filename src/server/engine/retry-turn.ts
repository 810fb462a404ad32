import type { Locale } from "../../protocol/wire.js";
import { listTools } from "../tools/server-tools.js";
import { retry, stepsToKeep } from "../turn/transitions.js";
import { type Caller, messageText, type Page, type Turn } from "../turn/turn.js";
import { type Change, nothingToRetry } from "../turn/turn-writer.js";
import { acceptPage, type PageInput } from "./accept-page.js";
import { dependenciesFor, type SharedDependencies, type UserDependencies } from "./dependencies.js";
import { callerFields, openTurn } from "./open-turn.js";

export interface RetryInput {
  /** The turn's revision at the failure that the user saw. */
  revision: number;
  page?: PageInput;
  locale?: Locale;
}

/** Takes a failed turn up again. It is admitted as a new message would be. */
export async function retryTurn(
  caller: Caller,
  failed: Turn,
  input: RetryInput,
  shared: SharedDependencies,
): Promise<Change> {
  const dependencies = await dependenciesFor(caller.user, failed, shared);
  const { store, writer, quotas } = dependencies;
  // The write checks this too. Asking first spares the user's rate limit.
  const latest = await store.latestTurn(failed.conversationId);
  if (latest?.turn.id !== failed.id) throw nothingToRetry();

  const page = input.page ? await acceptPage(caller, input.page, dependencies) : failed.page;
  await quotas.admitTurn(caller);
  // After a step, the model learns of the page's changes with that step's results.
  const opening =
    input.page && stepsToKeep(failed).length === 0
      ? await openTurn(
          { caller, text: messageText(failed), page, locale: input.locale },
          dependencies,
        )
      : undefined;
  const setup = opening?.setup ?? (await mendSetup(caller, failed, page, dependencies));
  const fresh = { ...opening, setup, page, ...callerFields(caller, dependencies) };
  return writer.reopen(failed, (turn) => retry(turn, input.revision, fresh));
}

/**
 * An ended turn doesn't keep its page's catalog, so today's takes the place of one that was dropped.
 * The server tools are always today's, since the user may have lost some.
 */
export async function mendSetup(
  { owner, user }: Caller,
  { setup }: Turn,
  page: Page,
  { catalogs, toolSources }: UserDependencies,
): Promise<Turn["setup"]> {
  return {
    ...setup,
    page: (await catalogs.isStored(setup.page)) ? setup.page : page.catalog,
    server: await catalogs.saveServerTools(owner, await listTools(toolSources, user)),
  };
}
