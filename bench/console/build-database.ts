// Makes a database of any size whose ledger is up to date.
import { sql } from "kysely";
import { silentLogger } from "../../e2e/support/agent.js";
import { fillDatabase, withDatabase } from "../../e2e/support/console-data/fill-database.js";
import type { Database } from "../../src/server/store/database.js";
import { Connection } from "../../src/server/store/ledger/connection.js";
import { indexConversations } from "../../src/server/store/ledger/index-conversations.js";
import { Indexer } from "../../src/server/store/ledger/indexer.js";
import { TallyChanges, type TallyKey } from "../../src/server/store/ledger/tallies.js";

/** No chat waits here, so the slices are far larger than a server's. */
const SLICE = { turns: 2_000, bytes: 2 ** 26 };
const CONVERSATIONS_PER_COPY = 200;

const TURN_COLUMNS = sql.raw(`position, revision, status, error_code, tenant, created_at,
  first_text_at, ended_at, input_tokens, cached_input_tokens, output_tokens, thumbs_up, thumbs_down`);

/**
 * `generated` turns go through the real indexer. The rest are copies of those under new ids, with
 * the rows that the indexer would have made of them. That is much quicker.
 */
export async function buildDatabase(
  location: string,
  turns: number,
  generated: number,
): Promise<void> {
  await fillDatabase(location, { turns: generated });
  await withDatabase(location, async (database) => {
    await new Indexer(database, silentLogger, SLICE).catchUp(Number.POSITIVE_INFINITY);
    if (turns > generated) await multiply(database, turns / generated);
  });
}

async function multiply({ db, kind, withoutDiskWait }: Database, times: number): Promise<void> {
  const inTransaction = (work: (connection: Connection) => Promise<unknown>): Promise<unknown> =>
    withoutDiskWait((held) => held.transaction().execute((own) => work(new Connection(own, kind))));
  const originals = await db
    .selectFrom("pagehand_conversations")
    .select("id")
    .orderBy("created_at")
    .execute();
  const suffixes = Array.from({ length: times - 1 }, (_, index) => `-${index}`);
  for (let start = 0; start < originals.length; start += CONVERSATIONS_PER_COPY) {
    const ids = originals.slice(start, start + CONVERSATIONS_PER_COPY).map(({ id }) => id);
    await inTransaction((connection) => copyConversations(connection, ids, suffixes));
  }
  await inTransaction((connection) => multiplyTallies(connection, times));
}

async function copyConversations(
  connection: Connection,
  ids: string[],
  suffixes: string[],
): Promise<void> {
  const copies = connection.table(suffixes.map((suffix) => ({ suffix })));
  const turns = sql`(select id from pagehand_turns where ${connection.isAmong("conversation_id", ids)})`;
  for (const statement of [
    sql`insert into pagehand_conversations (id, owner, user_id, tenant, title, created_at, updated_at)
      select original.id || suffix, owner, user_id, tenant, title, created_at, updated_at
      from pagehand_conversations as original cross join ${copies}
      where ${connection.isAmong("original.id", ids)}`,
    sql`insert into pagehand_turns (id, conversation_id, body, ${TURN_COLUMNS})
      select id || suffix, conversation_id || suffix,
        replace(replace(body, id, id || suffix), conversation_id, conversation_id || suffix), ${TURN_COLUMNS}
      from pagehand_turns cross join ${copies} where ${connection.isAmong("conversation_id", ids)}`,
    sql`insert into pagehand_ledger_entries (turn_id, facts, terms)
      select turn_id || suffix, facts, terms
      from pagehand_ledger_entries cross join ${copies} where turn_id in ${turns}`,
    sql`insert into pagehand_ledger_examples
      select turn_id || suffix, scope, gap, created_at, example
      from pagehand_ledger_examples cross join ${copies} where turn_id in ${turns}`,
    sql`delete from pagehand_ledger_changes`,
  ])
    await connection.run(statement);
  const copied = ids.flatMap((id) => suffixes.map((suffix) => id + suffix));
  await indexConversations(connection, copied);
}

/** The copies have the same users, so every count grows but theirs. */
async function multiplyTallies(connection: Connection, times: number): Promise<void> {
  const rows = await connection.run(sql<TallyKey & { counts: string }>`
    select scope, kind, period, name, counts from pagehand_ledger_tallies where kind != 'users'`);
  const changes = new TallyChanges();
  for (const { name, counts, ...key } of rows)
    changes.add({ ...key, name: JSON.parse(name) }, { ...JSON.parse(counts), users: 0 }, times - 1);
  await changes.save(connection);
}
