/** Times are ms since 1970. Free text is stored as JSON, since PostgreSQL's `text` can't hold a NUL. */
export interface Tables {
  pagehand_schema: { version: number };
  pagehand_conversations: {
    id: string;
    owner: string;
    title: string;
    created_at: number;
    updated_at: number;
  };
  pagehand_turns: {
    id: string;
    conversation_id: string;
    position: number;
    revision: number;
    /** Null unless the turn is running. */
    lease: number | null;
    /** When its lease or its wait runs out. Null once it has ended. */
    due_at: number | null;
    /** `[attempt, text]`. */
    draft: string | null;
    document: string;
  };
  /** One row for each distinct catalog, however many users have sent it. */
  pagehand_catalogs: { hash: string; document: string };
  pagehand_catalog_keys: { owner: string; key: string; hash: string; used_at: number };
  pagehand_counters: { key: string; value: number; expires_at: number };
}
