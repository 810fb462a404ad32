import { type QueryResult, type RawBuilder, sql } from "kysely";
import { shorten } from "../../base/text.js";
import type { Store, StoredTurn } from "../turn/store.js";
import type { Turn } from "../turn/turn.js";
import type { Database } from "./database.js";
import { type Precompiled, precompile } from "./precompile.js";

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
>;

interface Row {
  id: string;
  conversationId: string;
  position: number;
  revision: number;
  lease: number | null;
  document: string;
  dueInMs: number | null;
}

type Owned = { id: string; owner: string };
type Opened = Owned & { title: string };
type Place = { conversationId: string; position: number };
type Renewal = { turnId: string; lease: number; draft: string; dueInMs: number };

function toRow(turn: Turn, dueInMs: number | null): Row {
  const { id, conversationId, position, revision } = turn;
  const lease = turn.status === "RUNNING" ? turn.lease : null;
  return { id, conversationId, position, revision, lease, document: JSON.stringify(turn), dueInMs };
}

function toStoredTurn({
  rows: [row],
}: QueryResult<{ document: string; draft: string | null; overdue: unknown }>):
  | StoredTurn
  | undefined {
  if (!row) return undefined;
  const turn: Turn = JSON.parse(row.document);
  const [attempt, text] = JSON.parse(row.draft ?? "[]");
  return { turn, draft: attempt === turn.attempt ? text : "", overdue: Boolean(row.overdue) };
}

export function turnQueries({ db, now, notify, withoutDiskWait }: Database): TurnQueries {
  const turns = db.selectFrom("pagehand_turns");
  const dueAt = (ms: number | null): RawBuilder<number | null> => sql`${now} + ${ms}`;

  const stored = turns.select(["document", "draft", sql`due_at <= ${now}`.as("overdue")]);
  const byId = precompile(db, ({ id }: { id: string }) => stored.where("id", "=", id));
  const latest = precompile(db, ({ id }: { id: string }) =>
    stored.where("conversation_id", "=", id).orderBy("position", "desc").limit(1),
  );
  const updating = (hasDeadline: boolean): Precompiled<Row & { before: number }, unknown> =>
    precompile(db, ({ id, before, revision, lease, document, dueInMs }) =>
      db
        .updateTable("pagehand_turns")
        .set({
          revision,
          lease,
          document,
          ...(hasDeadline && { due_at: dueAt(dueInMs), draft: null }),
        })
        .where("id", "=", id)
        .where("revision", "=", before),
    );
  const [update, updateWithDeadline] = [updating(false), updating(true)];
  const insert = precompile(db, (row: Row) =>
    db
      .insertInto("pagehand_turns")
      .values({
        id: row.id,
        conversation_id: row.conversationId,
        position: row.position,
        revision: row.revision,
        lease: row.lease,
        due_at: dueAt(row.dueInMs),
        document: row.document,
      })
      .onConflict((conflict) => conflict.doNothing()),
  );
  const openConversation = precompile(db, ({ id, owner, title }: Opened) =>
    db
      .insertInto("pagehand_conversations")
      .values({ id, owner, title, created_at: now, updated_at: now })
      .onConflict((conflict) => conflict.doNothing()),
  );
  // This also locks the conversation's row, so a new turn and a retry never both get through.
  const touchConversation = precompile(db, ({ id, owner }: Owned) =>
    db
      .updateTable("pagehand_conversations")
      .set({ updated_at: now })
      .where("id", "=", id)
      .where("owner", "=", owner),
  );
  const turnAt = precompile(db, ({ conversationId, position }: Place) =>
    turns
      .select("due_at")
      .where("conversation_id", "=", conversationId)
      .where("position", "=", position),
  );
  const renew = precompile(db, ({ turnId, lease, draft, dueInMs }: Renewal) =>
    db
      .updateTable("pagehand_turns")
      .set({ due_at: dueAt(dueInMs), draft })
      .where("id", "=", turnId)
      .where("lease", "=", lease),
  );

  return {
    getTurn: (id) => byId({ id }).then(toStoredTurn),

    latestTurn: (id) => latest({ id }).then(toStoredTurn),

    async listTurns(conversationId, from, to = 2 ** 31 - 1) {
      const rows = await turns
        .select("document")
        .where("conversation_id", "=", conversationId)
        .where("position", ">=", from)
        .where("position", "<", to)
        .orderBy("position")
        .execute();
      return rows.map(({ document }) => JSON.parse(document));
    },

    insertTurn: (turn, dueInMs) =>
      db.transaction().execute(async (transaction) => {
        const { conversationId: id, owner, position } = turn;
        const title = JSON.stringify(shorten(turn.text.trim().replace(/\s+/g, " "), 80));
        const enter = position === 0 ? openConversation : touchConversation;
        if (!(await enter({ id, owner, title }, transaction)).numAffectedRows) return false;
        if (position > 0) {
          const before = await turnAt({ conversationId: id, position: position - 1 }, transaction);
          if (before.rows[0]?.due_at !== null) return false;
        }

        const { numAffectedRows } = await insert(toRow(turn, dueInMs), transaction);
        if (!numAffectedRows && position === 0)
          await transaction.deleteFrom("pagehand_conversations").where("id", "=", id).execute();
        return Boolean(numAffectedRows);
      }),

    async updateTurn(turn, dueInMs) {
      const row = { ...toRow(turn, dueInMs ?? null), before: turn.revision - 1 };
      const { numAffectedRows } = await (dueInMs === undefined ? update : updateWithDeadline)(row);
      if (numAffectedRows) notify([turn.id]);
      return Boolean(numAffectedRows);
    },

    async reopenTurn(turn, dueInMs) {
      const { conversationId, owner, position } = turn;
      const reopened = await db.transaction().execute(async (transaction) => {
        await touchConversation({ id: conversationId, owner }, transaction);
        const later = await turnAt({ conversationId, position: position + 1 }, transaction);
        if (later.rows.length > 0) return false;
        const row = { ...toRow(turn, dueInMs), before: turn.revision - 1 };
        return Boolean((await updateWithDeadline(row, transaction)).numAffectedRows);
      });
      if (reopened) notify([turn.id]);
      return reopened;
    },

    async checkpoint(checkpoints, dueInMs) {
      const lost: string[] = [];
      await withoutDiskWait((held) =>
        held.transaction().execute(async (transaction) => {
          // In one order on every server, so that two batches can't deadlock.
          for (const { turnId, lease, attempt, draft } of checkpoints.toSorted((a, b) =>
            a.turnId < b.turnId ? -1 : 1,
          )) {
            const renewal = { turnId, lease, draft: JSON.stringify([attempt, draft]), dueInMs };
            if (!(await renew(renewal, transaction)).numAffectedRows) lost.push(turnId);
          }
        }),
      );
      notify(checkpoints.filter(({ draft }) => draft).map(({ turnId }) => turnId));
      return lost;
    },

    async overdueTurnIds() {
      const rows = await turns
        .select("id")
        .where("due_at", "<=", now)
        .orderBy("due_at", "desc")
        .limit(200)
        .execute();
      return rows.map(({ id }) => id);
    },
  };
}
