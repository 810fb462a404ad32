import { type Insertable, type Kysely, type RawBuilder, sql } from "kysely";
import { letOthersRun } from "../base/pacer.js";
import type { DatabaseKind } from "./database.js";
import { createLedgerTables } from "./ledger/schema.js";
import type { Tables } from "./tables.js";
import { toRow } from "./turn-row.js";
import { upgradeTurn } from "./upgrade-turn.js";

/** The turns are copied in batches of at most this much, so memory doesn't grow with the database. */
const BATCH_TURNS = 200;
const BATCH_BYTES = 2 ** 21;

/**
 * The table is made anew, so that `body` comes last: SQLite reads a row's columns in order, and a
 * query for the others then never touches it. It was called `document`, and the new name makes a
 * server of schema 1 that is still running fail, where it would have written turns of the old shape.
 */
const NEW_TABLE = [
  "alter table pagehand_turns rename to pagehand_turns_1",
  "drop index pagehand_turns_by_due",
  `create table pagehand_turns (
    id text primary key,
    conversation_id text not null references pagehand_conversations (id) on delete cascade,
    position integer not null, replaced_by text not null default '', revision integer not null,
    status text not null, error_code text, tenant text,
    created_at bigint not null, first_text_at bigint, ended_at bigint,
    input_tokens bigint not null, cached_input_tokens bigint not null, output_tokens bigint not null,
    thumbs_up integer not null, thumbs_down integer not null,
    lease integer, due_at bigint, undo_notes text, draft text, body text not null,
    unique (conversation_id, replaced_by, position))`,
  "create index pagehand_turns_by_due on pagehand_turns (due_at) where due_at is not null",
  "create index pagehand_turns_rated on pagehand_turns (created_at) where thumbs_up > 0 or thumbs_down > 0",
];

const RESULTS_TABLE = [
  `create table if not exists pagehand_results (
    id text primary key,
    turn_id text not null references pagehand_turns (id) on delete cascade,
    outcome text not null)`,
  "create index if not exists pagehand_results_by_turn on pagehand_results (turn_id)",
];

const CONVERSATION_COLUMNS = [
  "alter table pagehand_conversations add column renamed integer not null default 0",
  "alter table pagehand_conversations add column tenant text",
  "alter table pagehand_conversations add column user_id text",
  "create index pagehand_conversations_by_tenant on pagehand_conversations (tenant, updated_at) where tenant is not null",
];

const COUNTER_COLUMN = "alter table pagehand_counters add column allowed bigint not null default 0";

const VECTOR_TABLES = [
  "create table pagehand_vectors (hash text primary key, read_at bigint not null, bytes bytea not null)",
  "create index pagehand_vectors_by_age on pagehand_vectors (read_at)",
];

/** The bytes have a table of their own, since SQLite would write them again when a file is bound. */
const FILE_TABLES = [
  `create table pagehand_files (
    owner text not null, id text not null,
    conversation_id text references pagehand_conversations (id) on delete cascade,
    size bigint not null, hash text not null, created_at bigint not null, description text not null,
    primary key (owner, id))`,
  "create index pagehand_files_by_conversation on pagehand_files (conversation_id, created_at)",
  `create table pagehand_file_chunks (
    owner text not null, file_id text not null, position integer not null, bytes bytea not null,
    primary key (owner, file_id, position),
    foreign key (owner, file_id) references pagehand_files (owner, id) on delete cascade)`,
];

interface Place {
  conversation_id: string;
  position: number;
}

interface Schema1Row {
  id: string;
  due_at: number | null;
  draft: string | null;
  document: string;
}

const PLACE = sql`(conversation_id, position)`;

function rowValue({ conversation_id, position }: Place): RawBuilder<unknown> {
  return sql`(${conversation_id}, ${position})`;
}

/** Rewrites every turn in today's shape, with columns for its status, its usage and its times. */
export async function toSchema2(db: Kysely<Tables>, kind: DatabaseKind): Promise<void> {
  await runAll(db, [...NEW_TABLE, ...CONVERSATION_COLUMNS, COUNTER_COLUMN]);

  for (let after: Place = { conversation_id: "", position: -1 }; ; ) {
    const last = await endOfBatch(db, after);
    if (!last) break;
    await moveTurns(db, sql`${PLACE} > ${rowValue(after)} and ${PLACE} <= ${rowValue(last)}`);
    after = last;
    // SQLite answers at once, and would otherwise keep the host's own requests waiting.
    await letOthersRun();
  }
  await sql`drop table pagehand_turns_1`.execute(db);
  await runAll(db, [...RESULTS_TABLE, ...VECTOR_TABLES, ...FILE_TABLES]);
  await createLedgerTables(db, kind);
}

export async function createResultsTable(db: Kysely<Tables>): Promise<void> {
  await runAll(db, RESULTS_TABLE);
}

async function runAll(db: Kysely<Tables>, statements: string[]): Promise<void> {
  for (const statement of statements) await sql.raw(statement).execute(db);
}

/** The last turn of the batch that follows `after`. A turn larger than a batch gets its own. */
async function endOfBatch(db: Kysely<Tables>, after: Place): Promise<Place | undefined> {
  const { rows } = await sql<Place & { bytes: number }>`
    select conversation_id, position, octet_length(document) as bytes from pagehand_turns_1
    where ${PLACE} > ${rowValue(after)}
    order by conversation_id, position limit ${BATCH_TURNS}`.execute(db);
  let bytes = 0;
  for (const row of rows) {
    bytes += row.bytes;
    if (bytes >= BATCH_BYTES) return row;
  }
  return rows.at(-1);
}

/** The old rows go as the new ones come, so that SQLite reuses their pages. */
async function moveTurns(db: Kysely<Tables>, inBatch: RawBuilder<unknown>): Promise<void> {
  const { rows } = await sql<Schema1Row>`
    select id, due_at, draft, document from pagehand_turns_1 where ${inBatch}`.execute(db);
  await sql`delete from pagehand_turns_1 where ${inBatch}`.execute(db);
  await db.insertInto("pagehand_turns").values(rows.map(upgradeRow)).execute();
}

function upgradeRow({
  id,
  due_at,
  draft,
  document,
}: Schema1Row): Insertable<Tables["pagehand_turns"]> {
  try {
    return { ...toRow(upgradeTurn(JSON.parse(document))), due_at, draft };
  } catch (cause) {
    const message = `The database can't be upgraded, since turn ${id} is damaged. Delete its conversation, and start again. The database was not changed.`;
    throw new Error(message, { cause });
  }
}
