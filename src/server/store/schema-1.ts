import { type Kysely, sql } from "kysely";
import type { Tables } from "./tables.js";

const STATEMENTS = [
  `create table pagehand_conversations (
    id text primary key, owner text not null, title text not null,
    created_at bigint not null, updated_at bigint not null)`,
  "create index pagehand_conversations_by_owner on pagehand_conversations (owner, updated_at)",
  "create index pagehand_conversations_by_age on pagehand_conversations (updated_at)",
  `create table pagehand_turns (
    id text primary key,
    conversation_id text not null references pagehand_conversations (id) on delete cascade,
    position integer not null, revision integer not null, lease integer, due_at bigint,
    draft text, document text not null,
    unique (conversation_id, position))`,
  "create index pagehand_turns_by_due on pagehand_turns (due_at) where due_at is not null",
  "create table pagehand_catalogs (hash text primary key, document text not null)",
  `create table pagehand_catalog_keys (
    owner text not null, key text not null, hash text not null, used_at bigint not null,
    primary key (owner, key))`,
  "create index pagehand_catalog_keys_by_hash on pagehand_catalog_keys (hash)",
  "create index pagehand_catalog_keys_by_age on pagehand_catalog_keys (used_at)",
  "create table pagehand_counters (key text primary key, value bigint not null, expires_at bigint not null)",
];

export async function toSchema1(db: Kysely<Tables>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
