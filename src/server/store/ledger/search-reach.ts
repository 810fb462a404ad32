// How far back one request searches.
//
// A search costs as much as its rarest term has conversations, or less if a page is soon full. So
// only terms that are each common, and rare together, would read the whole index. Such a search gets
// a part of it for each request.
import { sql } from "kysely";
import type { ConversationFilter } from "../../../protocol/console.js";
import type { Connection } from "./connection.js";
import { PLACES_PER_MS, type Search, searchIndex } from "./search-index.js";
import { markTermsOf } from "./terms.js";

/** In conversations, counted back from where the request starts. */
export interface Reach {
  searched: number;
  /** A term is common if one of this many has it. */
  sampled: number;
}

export const REACH: Reach = { searched: 2_500, sampled: 300 };

/**
 * The lowest place to search, which is `search.from` if one request can do it all. The answer shows
 * it, so with a `tenant` it depends on no other tenant's conversations.
 */
export async function lowestPlace(
  connection: Connection,
  search: Search,
  { tenant, ending, feedback }: ConversationFilter,
  { searched, sampled }: Reach,
): Promise<number> {
  async function placeAfter(conversations: number): Promise<number> {
    const [row] = await connection.run(sql<{ updated_at: number }>`
      select updated_at from pagehand_conversations
      where updated_at < ${Math.floor(search.below / PLACES_PER_MS)}
        ${tenant === undefined ? sql`` : sql`and tenant = ${tenant}`}
      order by updated_at desc limit 1 offset ${conversations}`);
    return Math.max(search.from, (row?.updated_at ?? 0) * PLACES_PER_MS);
  }

  if (search.allOf.length < 2) return search.from;
  const lowest = await placeAfter(searched);
  if (lowest === search.from) return search.from;

  const sample = { from: await placeAfter(sampled), below: search.below, limit: 1, tenant };
  const ofTenant = markTermsOf({ tenant });
  const alwaysCommon = markTermsOf({ tenant, ending, feedback });
  for (const term of search.allOf.filter((term) => !alwaysCommon.includes(term))) {
    const found = await searchIndex(connection, { ...sample, allOf: [term, ...ofTenant] });
    if (found.length === 0) return search.from;
  }
  return lowest;
}
