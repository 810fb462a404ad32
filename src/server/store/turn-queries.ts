import { type QueryResult, type RawBuilder, sql } from "kysely";
import { shorten } from "../../protocol/text.js";
import type { Store, StoredTurn } from "../turn/store.js";
import type { Turn } from "../turn/turn.js";
import type { Database } from "./database.js";
import { precompile } from "./precompile.js";

type TurnQueries = Pick<
  Store,
  | "getTurn"
  | "latestTurn"
  | "listTurns"
  | "insertTurn"
  | "updateTurn"
  | "checkpoint"
  | "overdueTurnIds"
>;

interface Update {
  id: string;
  before: number;
  revision: number;
  lease: number | null;
  document: string;
  dueInMs: number | null;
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

export function turnQueries({ db, now, notify, casually }: Database): TurnQueries {
  const turns = db.selectFrom("pagehand_turns");
  const dueAt = (ms: number | null): RawBuilder<number | null> => sql`${now} + ${ms}`;
  const leaseOf = (turn: Turn): number | null => (turn.status === "RUNNING" ? turn.lease : null);

  const stored = turns.select(["document", "draft", sql`due_at <= ${now}`.as("overdue")]);
  const byId = precompile(db, ({ id }: { id: string }) => stored.where("id", "=", id));
  const latest = precompile(db, ({ id }: { id: string }) =>
    stored.where("conversation_id", "=", id).orderBy("position", "desc").limit(1),
  );
  const updating = (hasDeadline: boolean): ((args: Update) => Promise<QueryResult<unknown>>) =>
    precompile(db, ({ id, before, revision, lease, document, dueInMs }: Update) =>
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
        const { id, conversationId, owner, position, revision } = turn;
        const title = JSON.stringify(shorten(turn.text.trim().replace(/\s+/g, " "), 80));
        const conversation = await (position === 0
          ? transaction
              .insertInto("pagehand_conversations")
              .values({ id: conversationId, owner, title, created_at: now, updated_at: now })
              .onConflict((conflict) => conflict.doNothing())
              .returning("id")
          : transaction
              .updateTable("pagehand_conversations")
              .set({ updated_at: now })
              .where("id", "=", conversationId)
              .where("owner", "=", owner)
              .returning("id")
        ).executeTakeFirst();
        if (!conversation) return false;

        const { numInsertedOrUpdatedRows } = await transaction
          .insertInto("pagehand_turns")
          .values({
            id,
            conversation_id: conversationId,
            position,
            revision,
            lease: leaseOf(turn),
            due_at: dueAt(dueInMs),
            document: JSON.stringify(turn),
          })
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirstOrThrow();
        if (!numInsertedOrUpdatedRows && position === 0) {
          await transaction
            .deleteFrom("pagehand_conversations")
            .where("id", "=", conversationId)
            .execute();
        }
        return Boolean(numInsertedOrUpdatedRows);
      }),

    async updateTurn(turn, dueInMs) {
      const { id, revision } = turn;
      const row = {
        id,
        revision,
        before: revision - 1,
        lease: leaseOf(turn),
        document: JSON.stringify(turn),
      };
      const result = await (dueInMs === undefined ? update : updateWithDeadline)({
        ...row,
        dueInMs: dueInMs ?? null,
      });
      if (result.numAffectedRows) notify([id]);
      return Boolean(result.numAffectedRows);
    },

    async checkpoint(checkpoints, dueInMs) {
      const lost: string[] = [];
      await casually((held) =>
        held.transaction().execute(async (transaction) => {
          // In one order on every server, so that two batches can't deadlock.
          for (const { turnId, lease, attempt, draft } of checkpoints.toSorted((a, b) =>
            a.turnId < b.turnId ? -1 : 1,
          )) {
            const { numUpdatedRows } = await transaction
              .updateTable("pagehand_turns")
              .set({ due_at: dueAt(dueInMs), draft: JSON.stringify([attempt, draft]) })
              .where("id", "=", turnId)
              .where("lease", "=", lease)
              .executeTakeFirstOrThrow();
            if (!numUpdatedRows) lost.push(turnId);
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
