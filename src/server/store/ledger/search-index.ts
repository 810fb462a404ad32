// Finds conversations by their terms, the latest first, in a time that doesn't grow with the matches.
//
// Each conversation has a place: a unique number that grows with the time of its last message.
// FTS5 keeps each term's rows in that order, and stops once it has a page. PostgreSQL's GIN gives
// all matches in no order. So a conversation also has terms for the stretches of time that it lies
// in, and there a search asks for a short stretch first and for longer ones while its page isn't full.
import { type RawBuilder, sql } from "kysely";
import type { Connection } from "./connection.js";
import { markTerm } from "./terms.js";

export const PLACES_PER_MS = 1_000;

/** From 9 minutes to 25 days, each eight times the last. */
const STRETCHES = [19, 22, 25, 28, 31].map((power) => 2 ** power * PLACES_PER_MS);
const STRETCHES_PER_QUERY = 4;
const STRETCHES_PER_PART = 12;

export interface IndexedConversation {
  id: string;
  place: number;
  tenant?: string;
  terms: string[];
}

export interface Match {
  place: number;
  conversation_id: string;
}

export interface Search {
  allOf: string[];
  anyOf?: string[];
  /** The lowest place that counts, and the first that doesn't. */
  from: number;
  below: number;
  limit: number;
  /** Whether `from` is there to bound the work, so that nothing far below it may be read. */
  isPart?: boolean;
  /** The tenant whose term is in `allOf`. The search then reads only that tenant's stretches. */
  tenant?: string;
}

function stretchTerm(length: number, index: number, tenant?: string): string {
  const stretch = `${length} ${index}`;
  return markTerm("window", tenant === undefined ? stretch : `${stretch} ${tenant}`);
}

/** The terms of the stretches of one length that the places from `from` to before `below` lie in. */
function stretchTerms(length: number, from: number, below: number, tenant?: string): string[] {
  const first = Math.floor(from / length);
  const last = Math.floor((below - 1) / length);
  return Array.from({ length: last - first + 1 }, (_, n) => stretchTerm(length, first + n, tenant));
}

/** A tenant's conversation is also in that tenant's own stretches. */
function textOf({ place, terms, tenant }: IndexedConversation): string {
  const stretches = [...new Set([undefined, tenant])].flatMap((owner) =>
    STRETCHES.map((length) => stretchTerm(length, Math.floor(place / length), owner)),
  );
  return [...terms, ...stretches].join(" ");
}

export async function addToIndex(
  connection: Connection,
  conversations: IndexedConversation[],
): Promise<void> {
  if (connection.kind === "sqlite") {
    // FTS5 starts a new segment whenever a row comes out of order.
    const sorted = conversations.toSorted((a, b) => a.place - b.place);
    const places = sorted.map(({ id, place }) => ({ place, conversation_id: id }));
    const texts = sorted.map((one) => ({ rowid: one.place, terms: textOf(one) }));
    await connection.insert("pagehand_ledger_search", places);
    await connection.insert("pagehand_ledger_terms", texts);
    return;
  }
  const rows = conversations.map((one) => ({ place: one.place, id: one.id, terms: textOf(one) }));
  await connection.run(sql`
    insert into pagehand_ledger_search (place, conversation_id, terms)
    select place, id, string_to_array(terms, ' ') from ${connection.table(rows)}`);
}

export function searchIndex(connection: Connection, search: Search): Promise<Match[]> {
  if (search.allOf.length === 0 && !search.anyOf) {
    return connection.run(sql<Match>`
      select place, conversation_id from pagehand_ledger_search
      where ${isBetween(sql`place`, search)} order by place desc limit ${search.limit}`);
  }
  if (connection.kind === "sqlite") return searchFts(connection, search);
  return search.anyOf ? searchGin(connection, search) : searchGinByStretches(connection, search);
}

/** FTS5 narrows its search only by bounds that are integers, and the driver binds numbers as reals. */
function isBetween(place: RawBuilder<unknown>, { from, below }: Search): RawBuilder<boolean> {
  return sql`${place} >= cast(${from} as bigint) and ${place} < cast(${below} as bigint)`;
}

/** FTS5 looks at the lower bound only once it has a match, however far down. These terms end before that. */
function stretchesAround({ from, below, tenant }: Search): string[] {
  const fitting = STRETCHES.find((length) => length * STRETCHES_PER_PART >= below - from);
  return stretchTerms(fitting ?? Math.max(...STRETCHES), from, below, tenant);
}

function searchFts(connection: Connection, search: Search): Promise<Match[]> {
  const { allOf, limit } = search;
  const anyOf = search.isPart ? stretchesAround(search) : search.anyOf;
  const query = [...allOf, ...(anyOf ? [`(${anyOf.join(" OR ")})`] : [])].join(" AND ");
  return connection.run(sql<Match>`
    select place, conversation_id from (
      select rowid from pagehand_ledger_terms
      where pagehand_ledger_terms match ${query} and ${isBetween(sql`rowid`, search)}
      order by rowid desc limit ${limit}
    ) as found cross join pagehand_ledger_search on place = found.rowid
    order by place desc`);
}

/**
 * GIN skips ahead by the rarest term only within one condition, so each of `anyOf` gets its own.
 * `place + 0` keeps the planner from walking the primary key, which for a rare word is all of it.
 */
function searchGin(connection: Connection, search: Search): Promise<Match[]> {
  const { allOf, anyOf = [], limit } = search;
  const choices = anyOf.map((term) => sql`terms @> ${[...allOf, term]}::text[]`);
  return connection.run(sql<Match>`
    select place, conversation_id from pagehand_ledger_search
    where (${sql.join([sql`false`, ...choices], sql` or `)}) and ${isBetween(sql`place + 0`, search)}
    order by place + 0 desc limit ${limit}`);
}

async function searchGinByStretches(connection: Connection, search: Search): Promise<Match[]> {
  const [latest] = await searchIndex(connection, { ...search, allOf: [], limit: 1 });
  if (!latest) return [];
  const matches: Match[] = [];
  let below = latest.place + 1;
  for (const length of STRETCHES) {
    const last = Math.floor((below - 1) / length);
    const most = length === STRETCHES.at(-1) ? Number.POSITIVE_INFINITY : STRETCHES_PER_QUERY;
    const first = Math.max(last - most + 1, Math.floor(search.from / length));
    const anyOf = stretchTerms(length, first * length, below, search.tenant);
    const limit = search.limit - matches.length;
    matches.push(...(await searchGin(connection, { ...search, anyOf, below, limit })));
    below = first * length;
    if (matches.length === search.limit || below <= search.from) break;
  }
  return matches;
}
