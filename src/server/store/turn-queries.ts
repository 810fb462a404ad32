import { type Kysely, type QueryResult, type RawBuilder, sql } from "kysely";
import { hasEnded } from "../../protocol/wire.js";
import { pacer } from "../base/pacer.js";
import type { Store, StoredTurn } from "../turn/store.js";
import { messageFiles, type Turn } from "../turn/turn.js";
import { noteTurnLength } from "../turn/turn-length.js";
import { asReplaced, type UndoNote } from "../turn/undo-notes.js";
import type { Database, Work } from "./database.js";
import { isNotDeleted } from "./deleted-mark.js";
import { bindFiles } from "./file-queries.js";
import { KnownResults } from "./known-results.js";
import { type Precompiled, precompile } from "./precompile.js";
import type { Tables } from "./tables.js";
import { type NewResult, readTurns, toBody } from "./turn-body.js";
import { firstTitle, NOT_REPLACED, type TurnRow, toColumns, toRow, userIdOf } from "./turn-row.js";

export type TurnQueries = Pick<
  Store,
  | "getTurn"
  | "latestTurn"
  | "listTurns"
  | "insertTurn"
  | "updateTurn"
  | "reopenTurn"
  | "checkpoint"
  | "overdueTurnIds"
  | "listUndoNotes"
>;

type Write = TurnRow & { dueInMs: number | null };
type Update = Write & { before: number };
type Owned = { id: string; owner: string; tenant: string | null; userId: string | null };
type Opened = Owned & { title: string };
type Renewal = { turnId: string; lease: number; draft: string; dueInMs: number };

interface StoredRow {
  body: string;
  draft: string | null;
  overdue: unknown;
  replaced_by: string;
}

/** Named one by one, since the stand-ins of a precompiled query can't be spread. */
function changingColumns(
  row: TurnRow,
): Omit<TurnRow, "id" | "conversation_id" | "position" | "created_at"> {
  return {
    revision: row.revision,
    status: row.status,
    error_code: row.error_code,
    tenant: row.tenant,
    first_text_at: row.first_text_at,
    ended_at: row.ended_at,
    input_tokens: row.input_tokens,
    cached_input_tokens: row.cached_input_tokens,
    output_tokens: row.output_tokens,
    thumbs_up: row.thumbs_up,
    thumbs_down: row.thumbs_down,
    lease: row.lease,
    undo_notes: row.undo_notes,
    body: row.body,
  };
}

export function turnQueries(
  { db, now, notify, write, writeAll }: Database,
  hasConsole: boolean,
): TurnQueries {
  const known = new KnownResults();
  const allTurns = db.selectFrom("pagehand_turns").where(isNotDeleted);
  /** Those that make up their conversations. */
  const turns = allTurns.where("replaced_by", "=", NOT_REPLACED);
  const dueAt = (ms: number | null): RawBuilder<number | null> => sql`${now} + ${ms}`;

  const stored = ["body", "draft", "replaced_by", sql`due_at <= ${now}`.as("overdue")] as const;
  const byId = precompile(db, ({ id }: { id: string }) =>
    allTurns.select(stored).where("id", "=", id),
  );
  const latest = precompile(db, ({ id }: { id: string }) =>
    turns.select(stored).where("conversation_id", "=", id).orderBy("position", "desc").limit(1),
  );
  const updating = (hasDeadline: boolean): Precompiled<Update, unknown> =>
    precompile(db, (row) =>
      db
        .updateTable("pagehand_turns")
        .set({
          ...changingColumns(row),
          ...(hasDeadline && { due_at: dueAt(row.dueInMs), draft: null }),
        })
        .where("id", "=", row.id)
        .where("revision", "=", row.before)
        .where(isNotDeleted),
    );
  const [update, updateWithDeadline] = [updating(false), updating(true)];
  const insert = precompile(db, (row: Write) =>
    db
      .insertInto("pagehand_turns")
      .values({
        ...changingColumns(row),
        id: row.id,
        conversation_id: row.conversation_id,
        position: row.position,
        created_at: row.created_at,
        due_at: dueAt(row.dueInMs),
      })
      .onConflict((conflict) => conflict.doNothing()),
  );
  const openConversation = precompile(db, ({ id, owner, tenant, userId, title }: Opened) =>
    db
      .insertInto("pagehand_conversations")
      .values({ id, owner, tenant, user_id: userId, title, created_at: now, updated_at: now })
      .onConflict((conflict) => conflict.doNothing()),
  );
  // This also locks the conversation's row, so a new turn and a retry never both get through.
  const touchConversation = precompile(db, ({ id, owner, tenant, userId }: Owned) =>
    db
      .updateTable("pagehand_conversations")
      .set({
        updated_at: now,
        tenant: sql`coalesce(tenant, ${tenant})`,
        user_id: sql`coalesce(user_id, ${userId})`,
      })
      .where("id", "=", id)
      .where("owner", "=", owner),
  );
  const lastTurn = precompile(db, ({ id }: { id: string }) =>
    turns
      .select(["id", "status"])
      .where("conversation_id", "=", id)
      .orderBy("position", "desc")
      .limit(1),
  );
  const undoNotes = precompile(db, ({ id }: { id: string }) =>
    allTurns
      .select(["undo_notes", "replaced_by"])
      .where("conversation_id", "=", id)
      .where("undo_notes", "is not", null),
  );
  const renew = precompile(db, ({ turnId, lease, draft, dueInMs }: Renewal) =>
    db
      .updateTable("pagehand_turns")
      .set({ due_at: dueAt(dueInMs), draft })
      .where("id", "=", turnId)
      .where("lease", "=", lease)
      .where(isNotDeleted),
  );
  const insertResult = precompile(db, ({ id, turn_id, outcome }: Tables["pagehand_results"]) =>
    db.insertInto("pagehand_results").values({ id, turn_id, outcome }),
  );

  async function toStoredTurn({ rows }: QueryResult<StoredRow>): Promise<StoredTurn | undefined> {
    const [row] = rows;
    const [turn] = await readTurns(db, rows, known);
    if (!row || !turn) return undefined;
    const [attempt, text] = JSON.parse(row.draft ?? "[]");
    return {
      turn,
      draft: attempt === turn.attempt ? text : "",
      overdue: Boolean(row.overdue),
      replacedBy: row.replaced_by === NOT_REPLACED ? undefined : row.replaced_by,
    };
  }

  /** The conditional write of a turn. `isAllowed` is a further condition, in the same transaction. */
  async function saveRevision(
    turn: Turn,
    dueInMs: number | null | undefined,
    isAllowed?: Work<boolean>,
  ): Promise<boolean> {
    const { body, added } = await toBody(turn, known);
    const row = { ...toColumns(turn), body, dueInMs: dueInMs ?? null, before: turn.revision - 1 };
    const query = dueInMs === undefined ? update : updateWithDeadline;
    const isOneStatement = added.length === 0 && !isAllowed;
    const isSaved = await (isOneStatement ? write : writeAll)(async (on) => {
      if (isAllowed && !(await isAllowed(on))) return false;
      if (!(await query(row, on)).numAffectedRows) return false;
      await insertResults(turn.id, added, on);
      return true;
    });
    if (!isSaved) return false;
    for (const { outcome, ref } of added) known.noteStored(outcome, turn.id, ref);
    if (hasEnded(turn.status)) known.forget(turn);
    notify([turn.id]);
    return true;
  }

  async function insertResults(
    turnId: string,
    results: NewResult[],
    transaction: Kysely<Tables>,
  ): Promise<void> {
    const pace = pacer();
    for (const { ref, json } of results) {
      await insertResult({ id: ref.id, turn_id: turnId, outcome: json }, transaction);
      await pace();
    }
  }

  return {
    getTurn: (id) => byId({ id }).then(toStoredTurn),

    latestTurn: (id) => latest({ id }).then(toStoredTurn),

    async listTurns(conversationId, from, to = 2 ** 31 - 1) {
      const rows = await turns
        .select("body")
        .where("conversation_id", "=", conversationId)
        .where("position", ">=", from)
        .where("position", "<", to)
        .orderBy("position")
        .execute();
      return readTurns(db, rows, known);
    },

    insertTurn: (turn, dueInMs) =>
      writeAll(async (transaction) => {
        const { conversationId: id, owner, position, tenant = null } = turn;
        const opened = {
          id,
          owner,
          tenant,
          userId: userIdOf(turn, hasConsole),
          title: firstTitle(turn),
        };
        const enter = position === 0 ? openConversation : touchConversation;
        if (!(await enter(opened, transaction)).numAffectedRows) return false;
        if (position > 0) {
          const [last] = (await lastTurn({ id }, transaction)).rows;
          // After an edit the last turn is another, and the new one's place and window are wrong.
          if (!last || last.id !== turn.follows || !hasEnded(last.status)) return false;
        }

        const row = toRow(turn);
        noteTurnLength(turn, row.body.length);
        const { numAffectedRows } = await insert({ ...row, dueInMs }, transaction);
        if (!numAffectedRows && position === 0)
          await transaction.deleteFrom("pagehand_conversations").where("id", "=", id).execute();
        const fileIds = messageFiles(turn).map((file) => file.id);
        if (numAffectedRows) await bindFiles(transaction, owner, fileIds, id);
        return Boolean(numAffectedRows);
      }),

    updateTurn: (turn, dueInMs) => saveRevision(turn, dueInMs),

    reopenTurn: (turn, dueInMs) =>
      saveRevision(turn, dueInMs, async (transaction) => {
        const { conversationId: id, owner, tenant = null } = turn;
        const userId = userIdOf(turn, hasConsole);
        await touchConversation({ id, owner, tenant, userId }, transaction);
        const [last] = (await lastTurn({ id }, transaction)).rows;
        return last?.id === turn.id;
      }),

    async checkpoint(checkpoints, dueInMs) {
      // In one order on every server, so that two batches can't deadlock.
      const ordered = checkpoints.toSorted((a, b) => (a.turnId < b.turnId ? -1 : 1));
      const lost = await writeAll(async (transaction) => {
        const unchanged: string[] = [];
        for (const { turnId, lease, attempt, draft } of ordered) {
          const renewal = { turnId, lease, draft: JSON.stringify([attempt, draft]), dueInMs };
          if (!(await renew(renewal, transaction)).numAffectedRows) unchanged.push(turnId);
        }
        return unchanged;
      }, "unsynced");
      notify(checkpoints.filter(({ draft }) => draft).map(({ turnId }) => turnId));
      return lost;
    },

    async listUndoNotes(id) {
      return (await undoNotes({ id })).rows.flatMap((row) => {
        const notes: UndoNote[] = JSON.parse(row.undo_notes ?? "[]");
        return row.replaced_by === NOT_REPLACED ? notes : notes.map(asReplaced);
      });
    },

    async overdueTurnIds() {
      const rows = await allTurns
        .select("id")
        .where("due_at", "<=", now)
        .orderBy("due_at", "desc")
        .limit(200)
        .execute();
      return rows.map(({ id }) => id);
    },
  };
}
