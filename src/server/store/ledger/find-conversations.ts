import { sql } from "kysely";
import type {
  ConversationFilter,
  ConversationPage,
  ConversationSummary,
} from "../../../protocol/console.js";
import type { TurnStatus } from "../../../protocol/wire.js";
import { refused } from "../../base/errors.js";
import { DELETED } from "../deleted-mark.js";
import { NOT_REPLACED, toUser } from "../turn-row.js";
import type { Connection } from "./connection.js";
import { DAY_MS, periodsIn, rangeOf } from "./periods.js";
import { type Match, PLACES_PER_MS, searchIndex } from "./search-index.js";
import { lowestPlace, REACH, type Reach } from "./search-reach.js";
import { markTerm, markTermsOf, wordTerms } from "./terms.js";

interface SummaryRow {
  id: string;
  title: string;
  owner: string;
  user_id: string | null;
  tenant: string | null;
  created_at: number;
  updated_at: number;
  status: TurnStatus;
  turns: number;
  failures: number;
  up: number;
  down: number;
}

/** A cursor is the lowest place that has been searched. */
export function checkCursor(cursor: string | undefined): void {
  if (cursor === undefined || /^\d{1,16}$/.test(cursor)) return;
  throw refused("invalid_request", 'The cursor must be the "next" of the page before.');
}

/** Those with a message in the range, by their last message. `filter.user` is a hash. */
export async function findConversations(
  connection: Connection,
  filter: ConversationFilter,
  reach = REACH,
): Promise<ConversationPage> {
  const words = wordTerms(filter.q ?? "");
  // Such as punctuation alone. To list everything would say that it had been found.
  if (filter.q?.trim() && words.length === 0) return { conversations: [] };

  const terms = [...words, ...markTermsOf(filter)];
  const { matches, stoppedAt } = await findMatches(connection, terms, filter, reach);
  const page = matches.slice(0, filter.limit);
  const ids = page.map((match) => match.conversation_id);
  const summaries = await summarize(connection, ids);
  const conversations = ids
    .flatMap((id) => summaries.get(id) ?? [])
    // A tenant's term is only a short hash, which isn't what keeps tenants apart.
    .filter(({ tenant }) => filter.tenant === undefined || tenant === filter.tenant);
  if (matches.length > page.length) return { conversations, next: String(page.at(-1)?.place) };
  if (stoppedAt === undefined) return { conversations };
  const next = String(stoppedAt);
  if (page.length === filter.limit) return { conversations, next };
  return { conversations, next, searchedBackTo: new Date(stoppedAt / PLACES_PER_MS).toISOString() };
}

/** One more than a page, if there are that many. With `stoppedAt`, lower places are yet to be searched. */
async function findMatches(
  connection: Connection,
  allOf: string[],
  filter: ConversationFilter,
  reach: Reach,
): Promise<{ matches: Match[]; stoppedAt?: number }> {
  const range = rangeOf(filter);
  const start = range.first * DAY_MS * PLACES_PER_MS;
  const end = (range.last + 1) * DAY_MS * PLACES_PER_MS;
  const below = Number(filter.cursor ?? Number.MAX_SAFE_INTEGER);
  const limit = filter.limit + 1;

  // First those that went on after the range. Mostly it ends today, and there are none.
  const afterwards = { from: end, below, limit };
  const [isAnyLater] = await searchIndex(connection, { ...afterwards, allOf: [], limit: 1 });
  const anyOf = periodsIn(range).map((period) => markTerm("earlier", period));
  const continued = isAnyLater
    ? await searchIndex(connection, { ...afterwards, allOf, anyOf })
    : [];
  if (continued.length === limit) return { matches: continued };

  const within = {
    allOf,
    from: start,
    below: Math.min(below, end),
    limit: limit - continued.length,
  };
  const from = await lowestPlace(connection, within, filter, reach);
  const isPart = from > start;
  const matches = [
    ...continued,
    ...(await searchIndex(connection, { ...within, from, isPart, tenant: filter.tenant })),
  ];
  return { matches, stoppedAt: isPart ? from : undefined };
}

async function summarize(
  connection: Connection,
  ids: string[],
): Promise<Map<string, ConversationSummary>> {
  const rows = await connection.run(sql<SummaryRow>`
    select conversations.id, title, owner, user_id, conversations.tenant,
      conversations.created_at, updated_at,
      (select status from pagehand_turns
        where conversation_id = conversations.id and replaced_by = ${NOT_REPLACED}
        order by position desc limit 1) as status,
      count(*) as turns, count(*) filter (where status = 'ERROR') as failures,
      sum(thumbs_up) as up, sum(thumbs_down) as down
    from pagehand_conversations as conversations
    join pagehand_turns on conversation_id = conversations.id
    where ${connection.isAmong("conversations.id", ids)} and owner != ${DELETED}
    group by conversations.id`);
  return new Map(rows.map((row) => [row.id, toSummary(row)]));
}

function toSummary(row: SummaryRow): ConversationSummary {
  const { id, status, turns, failures, up, down } = row;
  return {
    id,
    title: JSON.parse(row.title),
    user: toUser(row),
    tenant: row.tenant ?? undefined,
    createdAt: new Date(row.created_at).toISOString(),
    updatedAt: new Date(row.updated_at).toISOString(),
    turns,
    status,
    failures,
    feedback: { up, down },
  };
}
