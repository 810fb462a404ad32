// Brings the ledger's tables in line with some turns. Each function here runs in one transaction,
// under the ledger's lock. It takes off what a turn added before, so doing it twice changes nothing.
import { sql } from "kysely";
import { toError } from "../../../base/to-error.js";
import type { Logger } from "../../base/logger.js";
import { readTurns, turnBytes } from "../turn-body.js";
import type { Connection } from "./connection.js";
import { recountUser } from "./count-users.js";
import { indexConversations } from "./index-conversations.js";
import { type Counted, lastingFacts } from "./lasting-facts.js";
import { ALL_TIME, periodsAround } from "./periods.js";
import { type Facts, type Reading, readTurn } from "./read-turn.js";
import { ALL_TENANTS, scopesOf, TallyChanges } from "./tallies.js";

/** How much one transaction takes on. A turn that is larger than `bytes` gets its own. */
export interface SliceSize {
  turns: number;
  bytes: number;
}

interface TurnRow {
  id: string;
  conversation_id: string;
  created_at: number;
  body: string;
  /** Null unless the turn has been recorded before. */
  facts: string | null;
}

type ReadRow = TurnRow & { reading: Reading };

/** Gives the ids that it took on. The other turns go into the list of changes. */
export async function recordTurns(
  connection: Connection,
  ids: string[],
  { bytes }: SliceSize,
  logger: Logger,
): Promise<Set<string>> {
  const taken = await lockTurns(connection, ids, bytes);
  const left = ids.filter((id) => !taken.has(id));
  if (left.length > 0) {
    await connection.run(sql`
      insert into pagehand_ledger_changes (turn_id)
      select id from pagehand_turns where ${connection.isAmong("id", left)}`);
  }

  const stored = await connection.run(sql<TurnRow>`
    select id, conversation_id, created_at, body,
      (select facts from pagehand_ledger_entries where turn_id = turns.id) as facts
    from pagehand_turns as turns where ${connection.isAmong("id", [...taken])}`);
  const rows: ReadRow[] = [];
  for (const row of stored) {
    try {
      const [turn] = await readTurns(connection.db, [row]);
      if (turn) rows.push({ ...row, reading: readTurn(turn) });
    } catch (error) {
      // Only its name, since the message may quote the turn.
      const fields = { turnId: row.id, error: toError(error).name };
      logger.warn(fields, "a stored turn can't be read, and the console leaves it out");
    }
  }
  if (rows.length === 0) return taken;

  const added = rows.map(({ reading }) => reading.facts);
  const removed = rows.flatMap(({ facts }): Facts[] => (facts ? [JSON.parse(facts)] : []));
  await changeTallies(connection, added, removed);
  await saveEntries(connection, rows);
  await saveExamples(connection, rows);
  await indexConversations(connection, [...new Set(rows.map((row) => row.conversation_id))]);
  return taken;
}

/** The ids of these conversations' turns that have changed since they were recorded, or never were. */
export async function findUnrecorded(
  connection: Connection,
  conversationIds: string[],
): Promise<string[]> {
  const rows = await connection.run(sql<{ id: string; revision: number; facts: string | null }>`
    select id, revision, (select facts from pagehand_ledger_entries where turn_id = turns.id) as facts
    from pagehand_turns as turns where ${connection.isAmong("conversation_id", conversationIds)}`);
  return rows
    .filter(({ revision, facts }) => !facts || JSON.parse(facts).revision !== revision)
    .map(({ id }) => id);
}

/** Leaves only the `lastingFacts` of up to `limit` deleted turns. Foreign keys have removed the rest. */
export async function removeDeletedTurns(connection: Connection, limit: number): Promise<void> {
  const entries = await connection.run(sql<{ id: number; facts: string }>`
    select id, facts from pagehand_ledger_entries where turn_id is null order by turn_id limit ${limit}`);
  const ids = entries.map(({ id }) => id);
  const removed = entries.map(({ facts }): Facts => JSON.parse(facts));
  await changeTallies(connection, removed.map(lastingFacts), removed);
  await connection.run(
    sql`delete from pagehand_ledger_entries where ${connection.isAmong("id", ids)}`,
  );
}

/**
 * Keeps the turns from being deleted meanwhile, and gives those that fit. The lock lets them be
 * updated. It never waits, so it can't be half of a deadlock with a user's request.
 */
async function lockTurns(
  connection: Connection,
  ids: string[],
  bytes: number,
): Promise<Set<string>> {
  const rows = await connection.run(sql<{ id: string; size: number }>`
    select turns.id, ${turnBytes("turns")} as size
    from pagehand_turns as turns
    join pagehand_conversations as conversations on conversations.id = turns.conversation_id
    where ${connection.isAmong("turns.id", ids)}
    ${connection.kind === "postgres" ? sql`for key share skip locked` : sql``}`);
  const taken = new Set<string>();
  let room = bytes;
  for (const { id, size } of rows) {
    if (size > room && taken.size > 0) continue;
    taken.add(id);
    room -= size;
  }
  return taken;
}

async function changeTallies(
  connection: Connection,
  added: Counted[],
  removed: Counted[],
): Promise<void> {
  const [userDays, changes] = [new TallyChanges(), new TallyChanges()];

  function add({ day, owner, tenant, figures, ranked }: Counted, sign: number): void {
    if (tenant !== undefined) {
      const key = { scope: ALL_TENANTS, kind: "tenant", period: ALL_TIME, name: tenant } as const;
      changes.add(key, { total: 1 }, sign);
    }
    for (const scope of scopesOf(tenant)) {
      if (owner !== undefined)
        userDays.add(
          { scope, kind: "user-days", period: ALL_TIME, name: owner },
          { [day]: 1 },
          sign,
        );
      changes.add({ scope, kind: "figures", period: day, name: "" }, figures, sign);
      for (const { id: period } of periodsAround(day)) {
        for (const [kind, name, counts] of ranked)
          changes.add({ scope, kind, period, name }, counts, sign);
      }
    }
  }

  for (const facts of added) add(facts, 1);
  for (const facts of removed) add(facts, -1);
  for (const user of await userDays.save(connection)) recountUser(user, changes);
  await changes.save(connection);
}

function saveEntries(connection: Connection, rows: ReadRow[]): Promise<void> {
  return connection.insert(
    "pagehand_ledger_entries",
    rows.map(({ id, reading }) => ({
      turn_id: id,
      facts: JSON.stringify(reading.facts),
      terms: reading.terms.join(" "),
    })),
    sql`on conflict (turn_id) do update set facts = excluded.facts, terms = excluded.terms`,
  );
}

async function saveExamples(connection: Connection, rows: ReadRow[]): Promise<void> {
  const known = rows.filter(({ facts }) => facts).map(({ id }) => id);
  await connection.run(sql`
    delete from pagehand_ledger_examples where ${connection.isAmong("turn_id", known)}`);
  const examples = rows.flatMap(({ id, conversation_id, created_at, reading }) =>
    reading.gaps.flatMap(({ key, label, text, comment }) => {
      const example = JSON.stringify({ label, conversationId: conversation_id, text, comment });
      const scopes = scopesOf(reading.facts.tenant);
      return scopes.map((scope) => ({ turn_id: id, scope, gap: key, created_at, example }));
    }),
  );
  await connection.insert("pagehand_ledger_examples", examples);
}
