import { randomInt } from "node:crypto";
import { sql } from "kysely";
import type { Connection } from "./connection.js";
import { DAY_MS, dayOf, periodsAround } from "./periods.js";
import { addToIndex, type IndexedConversation, PLACES_PER_MS } from "./search-index.js";
import { markTerm } from "./terms.js";

const PLACES_PER_DAY = DAY_MS * PLACES_PER_MS;

interface Row {
  id: string;
  owner: string;
  tenant: string | null;
  created_at: number;
  /** Null for a turn that is yet to be recorded. */
  terms: string | null;
}

interface Unplaced {
  id: string;
  tenant?: string;
  terms: string[];
  lastMessageAt: number;
}

/** Puts each conversation in the search index anew, with the terms of all its recorded turns. */
export async function indexConversations(connection: Connection, ids: string[]): Promise<void> {
  const rows = await connection.run(sql<Row>`
    select conversations.id, owner, conversations.tenant, turns.created_at,
      (select terms from pagehand_ledger_entries where turn_id = turns.id) as terms
    from pagehand_conversations as conversations
    join pagehand_turns as turns on turns.conversation_id = conversations.id
    where ${connection.isAmong("conversations.id", ids)}`);
  const turnsById = new Map(ids.map((id): [string, Row[]] => [id, []]));
  for (const row of rows) turnsById.get(row.id)?.push(row);

  await connection.run(sql`
    delete from pagehand_ledger_search where ${connection.isAmong("conversation_id", ids)}`);
  const conversations = Array.from(turnsById, ([id, turns]) => describe(id, turns));
  await addToIndex(connection, await findPlaces(connection, conversations));
}

function describe(id: string, turns: Row[]): Unplaced {
  const lastMessageAt = turns.reduce((latest, turn) => Math.max(latest, turn.created_at), 0);
  const terms = new Set<string>();
  for (const { owner, tenant, created_at, terms: own } of turns) {
    terms.add(markTerm("user", owner));
    if (tenant !== null) terms.add(markTerm("tenant", tenant));
    if (own) for (const term of own.split(" ")) terms.add(term);
    // Its place tells only its last day. These find it in a range that ends before that.
    const day = dayOf(created_at);
    if (day < dayOf(lastMessageAt))
      for (const period of periodsAround(day)) terms.add(markTerm("earlier", period.id));
  }
  return { id, tenant: turns[0]?.tenant ?? undefined, terms: [...terms], lastMessageAt };
}

/** Draws a free place within each one's millisecond, or as near to it as one is found that day. */
async function findPlaces(
  connection: Connection,
  conversations: Unplaced[],
): Promise<IndexedConversation[]> {
  const placed = new Map<number, IndexedConversation>();
  let left = conversations;
  for (let spread = PLACES_PER_MS; left.length > 0; spread = Math.min(4 * spread, PLACES_PER_DAY)) {
    const drawn = left.map((conversation) => {
      const endOfDay = (dayOf(conversation.lastMessageAt) + 1) * PLACES_PER_DAY;
      const lowest = Math.min(conversation.lastMessageAt * PLACES_PER_MS, endOfDay - spread);
      return { ...conversation, place: lowest + randomInt(spread) };
    });
    const places = drawn.map(({ place }) => place);
    const rows = await connection.run(sql<{ place: number }>`
      select place from pagehand_ledger_search where ${connection.isAmong("place", places)}`);
    const taken = new Set(rows.map(({ place }) => place));
    left = [];
    for (const conversation of drawn) {
      if (taken.has(conversation.place) || placed.has(conversation.place)) left.push(conversation);
      else placed.set(conversation.place, conversation);
    }
  }
  return [...placed.values()];
}
