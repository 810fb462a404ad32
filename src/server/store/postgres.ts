import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from "kysely";
import pg from "pg";
import { pause, unlessAborted } from "../../base/waiting.js";
import type { Database } from "./database.js";
import { PostgresHints } from "./postgres-hints.js";
import type { Tables } from "./tables.js";

/** A serverless host starts many instances, and a frozen one keeps its connections open. */
const FREEZING_POOL_SIZE = 2;

/** Any constant will do, as long as all servers use the same. */
const MIGRATION_LOCK = 0x70616765;

const QUERY_MS = 10_000;

/** A server that freezes in a transaction would otherwise keep its rows from the one that takes over. */
const BEGIN = `begin; set local idle_in_transaction_session_timeout = ${QUERY_MS}`;

/** How long closing waits for a database that doesn't answer. */
const CLOSE_MS = 2_000;

/**
 * Drops a connection on which a query got no answer. It may be dead, or inside a transaction that
 * began late, where the next write would be acknowledged and never committed.
 */
async function borrow(pool: pg.Pool): Promise<PostgresPoolClient> {
  const client = await pool.connect();
  let unanswered = false;
  const query = (text: string, values: unknown[]): Promise<unknown> =>
    client.query(text === "begin" ? BEGIN : text, values).catch((error) => {
      unanswered ||= !(error instanceof pg.DatabaseError);
      throw error;
    });
  return { query, release: () => client.release(unanswered) } as PostgresPoolClient;
}

export function openPostgres(connectionString: string, staysUp: AbortSignal): Database {
  const types = new pg.TypeOverrides();
  // Our 64-bit values are times and counts, which a number holds exactly.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const config = {
    connectionString,
    types,
    keepAlive: true,
    connectionTimeoutMillis: 5_000,
    query_timeout: QUERY_MS,
  };
  const pool = new pg.Pool(config);
  const shrinkPool = (): void => {
    pool.options.max = FREEZING_POOL_SIZE;
  };
  if (staysUp.aborted) shrinkPool();
  else staysUp.addEventListener("abort", shrinkPool);
  // A dropped connection also fails its query, which is where it is handled.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: { connect: () => borrow(pool), end: () => pool.end() } }),
  });

  const hints = new PostgresHints(pool, config, staysUp);

  return {
    kind: "postgres",
    db,
    now: sql<number>`(extract(epoch from statement_timestamp()) * 1000)::bigint`,
    async hasTable(name) {
      const { rows } = await sql`select 1 where to_regclass(${name}) is not null`.execute(db);
      return rows.length > 0;
    },
    exclusively: (work) =>
      db.transaction().execute(async (transaction) => {
        // Asked again and again, since another server's migration may outlast a query's time limit.
        const lock = sql<{
          won: boolean;
        }>`select pg_try_advisory_xact_lock(${MIGRATION_LOCK}) as won`;
        while (!(await lock.execute(transaction)).rows[0]?.won) await pause(100);
        await work(transaction);
      }),
    write: (work) => work(db),
    writeAll: (work) => db.transaction().execute(work),
    withoutDiskWait: (work) => work(db),
    prepare: async (onChange) => hints.listen(onChange),
    notify: (turnIds) => hints.notify(turnIds),
    async close() {
      const closed = Promise.all([hints.close(), pool.end()]);
      await unlessAborted(closed, AbortSignal.timeout(CLOSE_MS)).catch(() => {});
    },
  };
}
