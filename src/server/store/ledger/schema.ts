// The ledger's tables. They are part of schema 2, and stay empty until a console is first opened.
import { type Kysely, sql } from "kysely";
import type { DatabaseKind } from "../database.js";
import type { Tables } from "../tables.js";

function sharedTables(serial: string): string[] {
  return [
    // One row, once the ledger is on. `listed_up_to` is null when all older turns are in the backlog.
    "create table pagehand_ledger (listed_up_to text, total bigint not null, done bigint not null)",

    // The turns that are yet to be recorded: those that have changed, and those from before.
    `create table pagehand_ledger_changes (id ${serial}, turn_id text not null)`,
    `create table pagehand_ledger_backlog (
      created_at bigint not null, turn_id text not null, primary key (created_at, turn_id))`,

    // What each turn has added to the tallies. It outlives its turn until its user is taken off them.
    `create table pagehand_ledger_entries (
      id ${serial}, turn_id text unique references pagehand_turns (id) on delete set null,
      facts text not null, terms text not null)`,

    `create table pagehand_ledger_tallies (
      scope text not null, kind text not null, period integer not null, name text not null,
      total bigint not null, counts text not null,
      primary key (scope, kind, period, name))`,
    `create index pagehand_ledger_tallies_by_total
      on pagehand_ledger_tallies (scope, kind, period, total) where total > 0`,

    // The only table here that holds users' words.
    `create table pagehand_ledger_examples (
      turn_id text not null references pagehand_turns (id) on delete cascade,
      scope text not null, gap text not null, created_at bigint not null, example text not null)`,
    "create index pagehand_ledger_examples_by_turn on pagehand_ledger_examples (turn_id)",
    "create index pagehand_ledger_examples_by_gap on pagehand_ledger_examples (scope, gap, created_at)",
  ];
}

const CONVERSATION =
  "conversation_id text not null unique references pagehand_conversations (id) on delete cascade";

const TABLES: Record<DatabaseKind, string[]> = {
  sqlite: [
    ...sharedTables("integer primary key"),
    `create table pagehand_ledger_search (place integer primary key, ${CONVERSATION})`,
    `create virtual table pagehand_ledger_terms using fts5 (
      terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii)`,
    `create trigger pagehand_ledger_forget after delete on pagehand_ledger_search
      begin delete from pagehand_ledger_terms where rowid = old.place; end`,
  ],
  postgres: [
    ...sharedTables("bigint generated always as identity primary key"),
    `create table pagehand_ledger_search (
      place bigint primary key, ${CONVERSATION}, terms text[] not null)`,
    // With `fastupdate`, every search would read through megabytes of unsorted additions.
    `create index pagehand_ledger_terms on pagehand_ledger_search
      using gin (terms) with (fastupdate = off)`,
  ],
};

/** An unfinished turn's steps add nothing to the ledger, so their writes leave no note. */
const MATTERS = "old.due_at is null or new.due_at is null";
const NOTE = "insert into pagehand_ledger_changes (turn_id) values (new.id)";

const TRIGGERS: Record<DatabaseKind, string[]> = {
  sqlite: [
    `create trigger pagehand_ledger_insert after insert on pagehand_turns begin ${NOTE}; end`,
    `create trigger pagehand_ledger_update after update of revision on pagehand_turns
      when ${MATTERS} begin ${NOTE}; end`,
  ],
  postgres: [
    `create or replace function pagehand_ledger_note() returns trigger language plpgsql
      as $$ begin ${NOTE}; return null; end $$`,
    `create trigger pagehand_ledger_insert after insert on pagehand_turns
      for each row execute function pagehand_ledger_note()`,
    `create trigger pagehand_ledger_update after update of revision on pagehand_turns
      for each row when (${MATTERS}) execute function pagehand_ledger_note()`,
  ],
};

export async function createLedgerTables(db: Kysely<Tables>, kind: DatabaseKind): Promise<void> {
  for (const statement of TABLES[kind]) await sql.raw(statement).execute(db);
}

/** From now on the database itself notes each change of a turn, whichever server makes it. */
export async function startNotingChanges(db: Kysely<Tables>, kind: DatabaseKind): Promise<void> {
  for (const statement of TRIGGERS[kind]) await sql.raw(statement).execute(db);
}
