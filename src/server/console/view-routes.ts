import { type Context, Hono } from "hono";
import type {
  ConsoleSession,
  ConversationFilter,
  ConversationSummary,
  MatchList,
  Overview,
} from "../../protocol/console.js";
import { letOthersRun, pacer } from "../base/pacer.js";
import { readBudgets } from "./budgets.js";
import { withCost } from "./cost.js";
import type { ConsoleDependencies } from "./dependencies.js";
import { findMatch } from "./find-match.js";
import { findOwner } from "./find-owner.js";
import type { Guarded } from "./guard.js";
import { readFilter, readMatchQuery, readScope, readTexts, today } from "./parameters.js";
import { attachmentHeaders, sendDownload } from "./send-download.js";
import {
  CONVERSATION_COLUMNS,
  DAY_COLUMNS,
  FUNCTION_COLUMNS,
  GAP_COLUMNS,
  toCsv,
} from "./tables.js";

const CSV_PAGE = 200;

/** The figures and lists, as JSON and as CSV. */
export function viewRoutes(dependencies: ConsoleDependencies): Hono<Guarded> {
  const { options, store, limits, logger } = dependencies;
  const { prices, currency = "USD" } = options;
  const { ledger, records } = store;

  async function overview(c: Context<Guarded>): Promise<Overview> {
    const { totals, days, ...rest } = await ledger.overview(readScope(c));
    const priced = days.map((day) => withCost(day, prices));
    return { ...rest, totals: withCost(totals, prices), days: priced };
  }

  async function filterOf(c: Context<Guarded>): Promise<ConversationFilter> {
    const filter = readFilter(c);
    return { ...filter, user: filter.user && (await findOwner(records, filter.user, filter)) };
  }

  async function matches(c: Context<Guarded>): Promise<MatchList> {
    const { conversations, ...filter } = readMatchQuery(c);
    const pace = pacer();
    const list: MatchList = { matches: [] };
    for (const id of conversations) {
      const mayRead = await records.findConversation(id, c.var.access);
      const match = mayRead && (await findMatch(records, id, filter, pace));
      if (match) list.matches.push(match);
    }
    return list;
  }

  function sendCsv(c: Context, name: string, csv: AsyncIterable<string>): Response {
    const headers = attachmentHeaders(`pagehand-${name}.csv`, "text/csv; charset=utf-8");
    return sendDownload(c, csv, headers, limits);
  }

  return new Hono<Guarded>()
    .get("/session", async (c) => {
      const { tenant } = readTexts(c);
      const session: ConsoleSession = {
        ...(await ledger.session(tenant)),
        tenant,
        currency: prices && currency,
        today: today(),
      };
      return c.json(session);
    })
    .get("/budgets", async (c) => {
      const { tenant, user } = readTexts(c, "tenant", "user");
      const owner = user && (await findOwner(records, user, { tenant }));
      const isAboutAll = tenant === undefined && user === undefined;
      const tenants = isAboutAll ? (await ledger.session(undefined)).tenants : [];
      const query = { tenant, tenants, owner, isTenantStaff: c.var.access.tenant !== undefined };
      const fixedLimits = dependencies.hasFixedLimits ? limits : undefined;
      return c.json({ budgets: await readBudgets(query, { store, logger, fixedLimits }) });
    })
    .get("/overview", async (c) => c.json(await overview(c)))
    .get("/conversations", async (c) => c.json(await ledger.conversations(await filterOf(c))))
    .get("/matches", async (c) => c.json(await matches(c)))
    .get("/functions", async (c) => c.json(await ledger.functions(readScope(c))))
    .get("/gaps", async (c) => c.json(await ledger.gaps(readScope(c))))
    .get("/overview.csv", async (c) => {
      const { days } = await overview(c);
      return sendCsv(c, "overview", toCsv(DAY_COLUMNS, [days]));
    })
    .get("/conversations.csv", async (c) => {
      const filter = { ...(await filterOf(c)), limit: CSV_PAGE };
      // Read before the response begins, so that a bad filter still gets its error.
      let page = await ledger.conversations(filter);
      async function* pages(): AsyncGenerator<ConversationSummary[]> {
        yield page.conversations;
        while (page.next) {
          // An empty page gives the socket nothing to wait for, and SQLite answers at once.
          await letOthersRun();
          page = await ledger.conversations({ ...filter, cursor: page.next });
          yield page.conversations;
        }
      }
      return sendCsv(c, "conversations", toCsv(CONVERSATION_COLUMNS, pages()));
    })
    .get("/functions.csv", async (c) => {
      const { functions } = await ledger.functions(readScope(c));
      return sendCsv(c, "functions", toCsv(FUNCTION_COLUMNS, [functions]));
    })
    .get("/gaps.csv", async (c) => {
      const { gaps } = await ledger.gaps(readScope(c));
      return sendCsv(c, "gaps", toCsv(GAP_COLUMNS, [gaps]));
    });
}
