// What a turn stores about the page: beside the user's message, and after a step that changed it.

import { isDeepStrictEqual } from "node:util";
import { wellFormed } from "../../base/text.js";
import type { Locale } from "../../protocol/wire.js";
import { isSmallTalk } from "../search/small-talk.js";
import type { Docs } from "../tools/docs.js";
import type { Page, PageUpdate, Preface, Turn } from "../turn/turn.js";
import { describeContext } from "./page-context.js";
import { needsMatches, searchMatches } from "./search-matches.js";
import type { Toolset } from "./toolset.js";

const MOST_PASSAGES = 3;

export async function createPreface(
  text: string,
  page: Page,
  locale: Locale | undefined,
  { joined, help, meaning, account, meter }: Docs,
  toolset: Toolset,
): Promise<Preface> {
  const corpora =
    meaning && !isSmallTalk(text)
      ? [needsMatches(joined, toolset) ? joined.corpus : undefined, help?.corpus]
      : [];
  const [toFunctions, toPassages] = (await meaning?.compare(text, corpora, account)) ?? [];
  // Requests that were let in together mustn't each build an index once the share is spent.
  meter.admit(0);
  if (needsMatches(joined, toolset)) await joined.prepareSearch(meter);
  const now = locale
    ? `${locale.time} (${locale.timeZone}). Browser language: ${locale.language}`
    : new Date().toUTCString();
  const matches = await searchMatches(text, joined, toolset, toFunctions, meter.run);
  return meter.run(() => ({
    now: wellFormed(now),
    context: describeContext(page.context),
    matches,
    passages: help?.suggest(text, MOST_PASSAGES, toPassages),
  }));
}

/**
 * How the page changed during the turn's last step, if it did. `announce` words the change from
 * the catalog with the given hash to the page's current one.
 */
export async function findPageUpdate(
  { page, steps, setup, preface }: Turn,
  announce: (catalog: string) => Promise<string[]>,
): Promise<PageUpdate | undefined> {
  const atStart = { catalog: setup.page, context: preface.context };
  const known = steps.slice(0, -1).findLast(({ update }) => update)?.update ?? atStart;
  const context = describeContext(page.context);
  const hasSameFunctions = known.catalog === page.catalog;
  if (hasSameFunctions && isDeepStrictEqual(known.context, context)) return undefined;
  const functions = hasSameFunctions ? [] : await announce(known.catalog);
  return { catalog: page.catalog, functions, context };
}
