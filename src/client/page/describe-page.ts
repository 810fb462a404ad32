import { fingerprint } from "../../base/fingerprint.js";
import { toError } from "../../base/to-error.js";
import { within } from "../../base/waiting.js";
import { toJson } from "../../functions/to-json.js";
import type { Catalog } from "../../protocol/catalog.js";
import type { ContextEntry, PageState } from "../../protocol/wire.js";
import { checkFlatTotals } from "../../schema/check-totals.js";
import type { App } from "../services.js";
import type { ContextSource } from "./page-declarations.js";

/** How long a context function or a folder of scenarios may keep a step waiting. */
const PATIENCE_MS = 5_000;

/** The page as it is now, for a request. Throws if it has too many flat functions. */
export async function describePage({
  declarations,
  warn,
}: App): Promise<Omit<PageState, "journal"> & { catalog: Catalog }> {
  async function readEntry(
    key: string,
    { description, data }: ContextSource,
  ): Promise<ContextEntry> {
    try {
      return {
        description,
        data: toJson(await within(PATIENCE_MS, typeof data === "function" ? data() : data)),
      };
    } catch (error) {
      warn("context_failed", `The context "${key}" can't be read: ${toError(error).message}`);
      return { description };
    }
  }

  await declarations.expected;
  await within(PATIENCE_MS, declarations.scenariosLoaded);
  const entries = await Promise.all(
    Array.from(declarations.context, async ([key, source]) => [key, await readEntry(key, source)]),
  );
  const { catalog } = declarations;
  checkFlatTotals(catalog.functions);
  declarations.catalogKey ??= fingerprint(JSON.stringify(catalog));
  const { timeZone, locale } = Intl.DateTimeFormat().resolvedOptions();
  return {
    catalog,
    catalogKey: declarations.catalogKey,
    context: Object.fromEntries(entries),
    locale: {
      time: new Date().toLocaleString("en-US", { dateStyle: "full", timeStyle: "short" }),
      timeZone,
      language: globalThis.navigator?.language ?? locale,
    },
  };
}
