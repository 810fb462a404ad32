import type { ConversationPage } from "../../protocol/console.js";
import type { Query } from "../address.js";
import { apiUrl, fetchJson } from "../api.js";

/** After this long the reader sees what there is, and decides whether to go on. */
const PATIENCE_MS = 3_000;

/** A search may stop before its page is full. This asks on from there. */
export async function fetchConversations(
  query: Query,
  limit: number,
  signal: AbortSignal,
): Promise<ConversationPage> {
  const until = performance.now() + PATIENCE_MS;
  const conversations: ConversationPage["conversations"] = [];
  for (let { cursor } = query; ; ) {
    const rest = { ...query, cursor, limit: String(limit - conversations.length) };
    const page = await fetchJson<ConversationPage>(apiUrl(["conversations"], rest), { signal });
    conversations.push(...page.conversations);
    if (!page.searchedBackTo || performance.now() > until) return { ...page, conversations };
    cursor = page.next;
  }
}
