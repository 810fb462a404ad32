import { existsSync } from "node:fs";
import { UnavailableError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Records } from "../turn/records.js";
import type { Store } from "../turn/store.js";
import { catalogQueries } from "./catalog-queries.js";
import { conversationQueries } from "./conversation-queries.js";
import { counterQueries } from "./counter-queries.js";
import type { Database } from "./database.js";
import { type DeletionQueries, deletionQueries } from "./deletion-queries.js";
import { editQueries } from "./edit-queries.js";
import { FailureLog } from "./failure-log.js";
import { fileQueries } from "./file-queries.js";
import { type HealthQueries, healthQueries } from "./health-queries.js";
import { checkCursor } from "./ledger/find-conversations.js";
import { keepUp } from "./ledger/keep-up.js";
import { type Ledger, type LedgerQueries, ledgerQueries } from "./ledger/ledger.js";
import { migrate } from "./migrations.js";
import { recordQueries } from "./record-queries.js";
import { turnQueries } from "./turn-queries.js";
import { vectorQueries } from "./vector-queries.js";

type Queries = Omit<Store, "records" | "onChange" | "checkHealth" | "close"> &
  Records &
  DeletionQueries &
  HealthQueries &
  LedgerQueries;

const POSTGRES_URL = /^postgres(ql)?:\/\//;
const OTHER_URL = /^(?!postgres(ql)?:)[a-z][a-z\d+]+:\/\//i;

/** How much of the ledger's work a pruning does. */
const SLICES_PER_PRUNING = 200;

export interface StoreOptions {
  /** Stores users' ids beside their conversations, and keeps the ledger up to date. */
  hasConsole?: boolean;
}

export async function openDatabase(location: string, staysUp: AbortSignal): Promise<Database> {
  if (POSTGRES_URL.test(location))
    return (await import("./postgres.js")).openPostgres(location, staysUp);
  return (await import("./sqlite.js")).openSqlite(location);
}

/** Whether a server has stored anything at `location`. Unlike `openStore`, it creates nothing. */
export async function hasStore(location: string): Promise<boolean> {
  if (!POSTGRES_URL.test(location) && !existsSync(location)) return false;
  const { hasTable, close } = await openDatabase(location, new AbortController().signal);
  return hasTable("pagehand_schema").finally(close);
}

/**
 * A store on a SQLite file or a PostgreSQL URL. It connects and migrates on first use, and tries
 * again at the next use if that fails. Every failure becomes an `UnavailableError` whose `cause` is the real one.
 * `staysUp` aborts once it is known that the host may freeze this process between requests.
 */
export function openStore(
  location: string,
  logger: Logger,
  staysUp: AbortSignal,
  { hasConsole = false }: StoreOptions = {},
): Store & { ledger: Ledger } {
  if (OTHER_URL.test(location)) {
    throw new TypeError("The database must be the path of a SQLite file or a postgres:// URL.");
  }
  let opening: Promise<{ database: Database; queries: Queries }> | undefined;
  let onChange = (_turnId: string): void => {};
  const failures = new FailureLog(logger);
  const closing = new AbortController();

  async function connect(): Promise<{ database: Database; queries: Queries }> {
    const database = await openDatabase(location, staysUp);
    try {
      await migrate(database, logger);
      await database.prepare((turnId) => onChange(turnId));
      const ledger = ledgerQueries(database, logger, hasConsole);
      const queries = {
        ...turnQueries(database, hasConsole),
        ...conversationQueries(database),
        ...catalogQueries(database),
        ...deletionQueries(database, ledger),
        ...healthQueries(database),
        ...editQueries(database, hasConsole),
        ...counterQueries(database),
        ...fileQueries(database),
        ...vectorQueries(database),
        ...recordQueries(database),
        ...ledger,
      };
      return { database, queries };
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** The query of that name, with the connecting and the failures that `openStore` describes. */
  function guarded<Name extends keyof Queries>(name: Name): Queries[Name] {
    const method = async (...args: unknown[]): Promise<unknown> => {
      if (closing.signal.aborted) throw new UnavailableError("shutting_down");
      opening ??= outsideRequests(connect).catch((error) => {
        opening = undefined;
        throw error;
      });
      try {
        const result = await Reflect.apply((await opening).queries[name], undefined, args);
        failures.succeeded(name);
        return result;
      } catch (error) {
        if (!closing.signal.aborted) failures.failed(name, error);
        throw new UnavailableError("database_unavailable", error);
      }
    };
    return method as Queries[Name];
  }

  /** An id may still be taken by a conversation that looks deleted. This frees it for the next try. */
  async function freeIdsUnless(isInserted: boolean): Promise<boolean> {
    if (!isInserted) await guarded("finishDeletions")();
    return isInserted;
  }

  if (hasConsole) void keepUp(guarded("catchUp"), AbortSignal.any([closing.signal, staysUp]));

  return {
    getTurn: guarded("getTurn"),
    latestTurn: guarded("latestTurn"),
    listTurns: guarded("listTurns"),
    insertTurn: (...args) => guarded("insertTurn")(...args).then(freeIdsUnless),
    replaceTurns: (...args) => guarded("replaceTurns")(...args).then(freeIdsUnless),
    updateTurn: guarded("updateTurn"),
    reopenTurn: guarded("reopenTurn"),
    checkpoint: guarded("checkpoint"),
    overdueTurnIds: guarded("overdueTurnIds"),
    listUndoNotes: guarded("listUndoNotes"),
    getConversation: guarded("getConversation"),
    listConversations: guarded("listConversations"),
    countConversations: guarded("countConversations"),
    listTurnSizes: guarded("listTurnSizes"),
    listTurnVersions: guarded("listTurnVersions"),
    listRatedTurns: guarded("listRatedTurns"),
    renameConversation: guarded("renameConversation"),
    deleteConversation: guarded("deleteConversation"),
    deleteOwner: guarded("deleteOwner"),
    findCatalog: guarded("findCatalog"),
    readCatalog: guarded("readCatalog"),
    saveCatalog: guarded("saveCatalog"),
    insertFile: (...args) => guarded("insertFile")(...args).then(freeIdsUnless),
    findFiles: guarded("findFiles"),
    readFileChunk: guarded("readFileChunk"),
    bindFiles: guarded("bindFiles"),
    deleteUnboundFile: guarded("deleteUnboundFile"),
    readVectors: guarded("readVectors"),
    saveVectors: guarded("saveVectors"),
    count: guarded("count"),
    readCounters: guarded("readCounters"),
    async prune(retentionMs) {
      await guarded("prune")(retentionMs);
      await guarded("removeDeleted")(Number.POSITIVE_INFINITY);
      // On a serverless host, where `keepUp` has stopped, this is the ledger's background work.
      if (hasConsole) await guarded("catchUp")(SLICES_PER_PRUNING);
      else await guarded("dropDeletedChanges")();
    },
    pullBackTimes: guarded("pullBackTimes"),
    ping: guarded("ping"),
    records: {
      findConversation: guarded("findConversation"),
      listConversationsOf: guarded("listConversationsOf"),
      findUserId: guarded("findUserId"),
      outlineTurns: guarded("outlineTurns"),
      readTurn: guarded("readTurn"),
      findFileOf: guarded("findFileOf"),
      listFilesOf: guarded("listFilesOf"),
      listCatalogsOf: guarded("listCatalogsOf"),
      countRecordsOf: guarded("countRecordsOf"),
      readBudgets: guarded("readBudgets"),
    },
    ledger: {
      session: guarded("session"),
      overview: guarded("overview"),
      async conversations(filter) {
        checkCursor(filter.cursor);
        return guarded("conversations")(filter);
      },
      functions: guarded("functions"),
      gaps: guarded("gaps"),
    },
    async checkHealth() {
      // A small write usually does. But a full disk may still take one, and a server that is out of
      // the load balancer gets no messages whose success would show that the trouble is over.
      if (failures.writesFail) await guarded("tryLargeWrite")();
      else await guarded("count")([{ key: "health", amount: 1, expiresAt: 0, limit: 0 }]);
    },
    onChange(listener) {
      onChange = listener;
    },
    async close() {
      closing.abort();
      await (await opening?.catch(() => undefined))?.database.close();
    },
  };
}
