// The ledger is what the console's views read: tallies and a search index, derived from the turns.
// `docs/architecture.md` gives the reasons for its design.
import { sql } from "kysely";
import { toError } from "../../../base/to-error.js";
import type {
  ConsoleSession,
  ConversationFilter,
  ConversationPage,
  FunctionList,
  GapList,
  Overview,
  Scope,
} from "../../../protocol/console.js";
import type { Logger } from "../../base/logger.js";
import type { Database } from "../database.js";
import { Connection } from "./connection.js";
import { findConversations } from "./find-conversations.js";
import { Indexer, type Progress } from "./indexer.js";
import { listFunctions } from "./list-functions.js";
import { listGaps } from "./list-gaps.js";
import { ALL_TIME, dayName } from "./periods.js";
import { readOverview } from "./read-overview.js";
import { ALL_TENANTS, largestNames, scopeOf } from "./tallies.js";

/** How much a request records before it answers. On a serverless host, requests do most of the work. */
const SLICES_PER_REQUEST = 50;

/** With a backlog that is far longer, a view couldn't be whole anyway, and does only the latest. */
const LONG_BACKLOG = 1_000;
const FIRST_SLICES = 5;

/** How much of the work after a deletion is waited for. The next slice on any server goes on with it. */
const SLICES_PER_DELETION = 25;

const MOST_TENANTS = 200;

type Session = Pick<ConsoleSession, "firstDay" | "tenants" | "isCatchingUp" | "progress">;

/** Each view first records the latest turns. With a `tenant`, it gives nothing of any other. */
export interface Ledger {
  session(tenant?: string): Promise<Session>;
  overview(scope: Scope): Promise<Overview>;
  /** `filter.user` is the user's hash. */
  conversations(filter: ConversationFilter): Promise<ConversationPage>;
  functions(scope: Scope): Promise<FunctionList>;
  gaps(scope: Scope): Promise<GapList>;
}

export interface LedgerQueries extends Ledger {
  /** Runs `deletion`, which deletes these conversations, so that their anonymous figures stay. */
  keepingFigures(conversationIds: string[], deletion: () => Promise<void>): Promise<void>;
  /** These three are the `Indexer`'s. */
  catchUp(slices: number): Promise<Progress>;
  removeDeleted(slices: number): Promise<void>;
  dropDeletedChanges(): Promise<void>;
}

export function ledgerQueries(
  database: Database,
  logger: Logger,
  hasConsole: boolean,
): LedgerQueries {
  const connection = new Connection(database.db, database.kind);
  const indexer = new Indexer(database, logger);

  function view<Query, Result>(
    read: (connection: Connection, query: Query) => Promise<Result>,
  ): (query: Query) => Promise<Result> {
    return async (query) => {
      const { isCatchingUp, progress } = await indexer.catchUp(FIRST_SLICES);
      const isFarBehind = progress && progress.total - progress.done > LONG_BACKLOG;
      if (isCatchingUp && !isFarBehind) await indexer.catchUp(SLICES_PER_REQUEST);
      return read(connection, query);
    };
  }

  async function recordBeforeDeletion(conversationIds: string[]): Promise<void> {
    // Retention runs as a server starts, when nothing else may have turned the ledger on.
    if (hasConsole) await indexer.catchUp(0);
    await indexer.recordConversations(conversationIds);
  }

  /** A deletion never fails because of the ledger. Only the name is logged, as a message may quote a turn. */
  function warn(error: unknown): void {
    logger.warn({ error: toError(error).name }, "the console's figures couldn't follow a deletion");
  }

  return {
    async session(tenant) {
      const { isCatchingUp, progress } = await indexer.catchUp(SLICES_PER_REQUEST);
      const [first] = await connection.run(sql<{ period: number }>`
        select period from pagehand_ledger_tallies
        where scope = ${scopeOf(tenant)} and kind = 'figures' order by period limit 1`);
      const known = { firstDay: first && dayName(first.period), isCatchingUp };
      // The progress counts the turns of all tenants.
      if (tenant !== undefined) return { ...known, tenants: [] };
      const all = { scope: ALL_TENANTS, kind: "tenant" as const, periods: [ALL_TIME] };
      const tenants = await largestNames(connection, all, MOST_TENANTS);
      return { ...known, progress, tenants: tenants.sort() };
    },
    overview: view(readOverview),
    conversations: view(findConversations),
    functions: view(listFunctions),
    gaps: view(listGaps),
    async keepingFigures(conversationIds, deletion) {
      await recordBeforeDeletion(conversationIds).catch(warn);
      await deletion();
      await indexer.removeDeleted(SLICES_PER_DELETION).catch(warn);
    },
    catchUp: (slices) => indexer.catchUp(slices),
    removeDeleted: (slices) => indexer.removeDeleted(slices),
    dropDeletedChanges: () => indexer.dropDeletedChanges(),
  };
}
