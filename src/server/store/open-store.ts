import { toError } from "../../protocol/errors.js";
import { unavailable } from "../base/errors.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Store } from "../turn/store.js";
import type { Logger } from "../turn/telemetry.js";
import { counterQueries } from "./counter-queries.js";
import type { Database } from "./database.js";
import { migrate } from "./migrations.js";
import { ownerQueries } from "./owner-queries.js";
import { turnQueries } from "./turn-queries.js";

type Queries = Omit<Store, "onChange" | "close">;

async function openDatabase(location: string): Promise<Database> {
  if (/^postgres(ql)?:\/\//.test(location))
    return (await import("./postgres.js")).openPostgres(location);
  return (await import("./sqlite.js")).openSqlite(location);
}

/**
 * A store on a SQLite file or a PostgreSQL URL. It connects and migrates on first use, and tries
 * again at the next use if that fails. Every failure becomes a 503 whose `cause` is the real one.
 */
export function openStore(location: string, logger: Logger): Store {
  if (/^(?!postgres(ql)?:)[a-z][a-z\d+]+:\/\//i.test(location)) {
    throw new TypeError("The database must be the path of a SQLite file or a postgres:// URL.");
  }
  let opening: Promise<{ database: Database; queries: Queries }> | undefined;
  let onChange = (_turnId: string): void => {};
  let lastFailure: string | undefined;
  let closed = false;

  async function connect(): Promise<{ database: Database; queries: Queries }> {
    const database = await openDatabase(location);
    try {
      await migrate(database);
      await database.prepare((turnId) => onChange(turnId));
      const queries = {
        ...turnQueries(database),
        ...ownerQueries(database),
        ...counterQueries(database),
      };
      return { database, queries };
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  function guarded<Name extends keyof Queries>(name: Name): Queries[Name] {
    const method = async (...args: unknown[]): Promise<unknown> => {
      if (closed) throw unavailable("shutting_down");
      opening ??= outsideRequests(connect).catch((error) => {
        opening = undefined;
        throw error;
      });
      try {
        const result = await Reflect.apply((await opening).queries[name], undefined, args);
        if (lastFailure) logger.info({}, "the database is back");
        lastFailure = undefined;
        return result;
      } catch (error) {
        const reason = toError(error).message || String((error as { code?: string }).code);
        if (reason !== lastFailure && !closed)
          logger.error({ operation: name, reason }, "the database failed");
        lastFailure = reason;
        throw unavailable("database_unavailable", error);
      }
    };
    return method as Queries[Name];
  }

  return {
    getTurn: guarded("getTurn"),
    latestTurn: guarded("latestTurn"),
    listTurns: guarded("listTurns"),
    insertTurn: guarded("insertTurn"),
    updateTurn: guarded("updateTurn"),
    reopenTurn: guarded("reopenTurn"),
    checkpoint: guarded("checkpoint"),
    overdueTurnIds: guarded("overdueTurnIds"),
    getConversation: guarded("getConversation"),
    listConversations: guarded("listConversations"),
    countConversations: guarded("countConversations"),
    deleteConversation: guarded("deleteConversation"),
    deleteOwner: guarded("deleteOwner"),
    findCatalog: guarded("findCatalog"),
    readCatalog: guarded("readCatalog"),
    saveCatalog: guarded("saveCatalog"),
    count: guarded("count"),
    readCounters: guarded("readCounters"),
    prune: guarded("prune"),
    ping: guarded("ping"),
    onChange(listener) {
      onChange = listener;
    },
    async close() {
      closed = true;
      await (await opening?.catch(() => undefined))?.database.close();
    },
  };
}
