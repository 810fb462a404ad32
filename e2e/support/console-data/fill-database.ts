// Fills a database with months of a shop's conversations, as a server would have stored them.
import { sql } from "kysely";
import type { Database } from "../../../src/server/store/database.js";
import { migrate } from "../../../src/server/store/migrations.js";
import { openDatabase } from "../../../src/server/store/open-store.js";
import { firstTitle, toRow } from "../../../src/server/store/turn-row.js";
import { silentLogger } from "../agent.js";
import {
  CATALOGS,
  type DataOptions,
  type GeneratedConversation,
  generateConversations,
} from "./generate-turns.js";

const CONVERSATIONS_PER_WRITE = 500;

/** Opens a SQLite file or a PostgreSQL URL with today's schema, for as long as `work` takes. */
export async function withDatabase<Result>(
  location: string,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = await openDatabase(location, AbortSignal.abort());
  try {
    await migrate(database, silentLogger);
    await database.prepare(() => {});
    return await work(database);
  } finally {
    await database.close();
  }
}

export function fillDatabase(location: string, options: DataOptions): Promise<void> {
  return withDatabase(location, async (database) => {
    await saveCatalogs(database);
    let batch: GeneratedConversation[] = [];
    for (const conversation of generateConversations(options)) {
      if (batch.push(conversation) < CONVERSATIONS_PER_WRITE) continue;
      await saveConversations(database, batch);
      batch = [];
    }
    if (batch.length > 0) await saveConversations(database, batch);
  });
}

async function saveCatalogs({ db, now }: Database): Promise<void> {
  const keys = CATALOGS.map(({ hash }) => ({ owner: "generated", key: hash, hash, used_at: now }));
  const catalogs = db.insertInto("pagehand_catalogs").values(CATALOGS);
  await catalogs.onConflict((conflict) => conflict.doNothing()).execute();
  const named = db.insertInto("pagehand_catalog_keys").values(keys);
  await named.onConflict((conflict) => conflict.doNothing()).execute();
}

export async function saveConversations(
  { withoutDiskWait, kind }: Database,
  conversations: GeneratedConversation[],
): Promise<void> {
  const rows = conversations.map(({ userId, turns }) => ({
    id: turns[0].conversationId,
    owner: turns[0].owner,
    user_id: userId === undefined ? null : JSON.stringify(userId),
    tenant: turns.at(-1)?.tenant ?? null,
    title: firstTitle(turns[0]),
    created_at: turns[0].createdAt,
    updated_at: turns.at(-1)?.createdAt,
  }));
  const turns = conversations.flatMap((conversation) => conversation.turns.map(toRow));

  /** One parameter for all rows, since building a query with thousands costs more than running it. */
  function insertion(table: string, values: object[]) {
    const names = Object.keys(values[0] ?? {});
    const columns = sql.join(names.map((name) => sql.id(name)));
    const fields = sql.join(names.map((name) => sql`value ->> ${sql.lit(name)}`));
    const json = JSON.stringify(values);
    const given =
      kind === "sqlite"
        ? sql`select ${fields} from json_each(${json})`
        : sql`select ${columns} from json_populate_recordset(null::${sql.id(table)}, ${json})`;
    return sql`insert into ${sql.id(table)} (${columns}) ${given}`;
  }

  await withoutDiskWait((held) =>
    held.transaction().execute(async (transaction) => {
      await insertion("pagehand_conversations", rows).execute(transaction);
      await insertion("pagehand_turns", turns).execute(transaction);
    }),
  );
}
