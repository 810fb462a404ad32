import type { Generated } from "kysely";
import type { TurnStatus } from "../../protocol/wire.js";

/** Times are ms since 1970. Free text is stored as JSON, since PostgreSQL's `text` can't hold a NUL. */
export interface Tables {
  pagehand_schema: { version: number };
  pagehand_conversations: {
    id: string;
    /** `DELETED` while the conversation is being deleted. */
    owner: string;
    title: string;
    created_at: number;
    updated_at: number;
    /** 1 once the user has chosen the title. Until then it is the start of the first message. */
    renamed: Generated<number>;
    /** From `forUser`. Once it is set, no other tenant can add a turn. */
    tenant: string | null;
    /** Set by a server with a console, when a signed-in user writes in the conversation. */
    user_id: string | null;
  };
  pagehand_turns: {
    id: string;
    conversation_id: string;
    position: number;
    /**
     * The id of the turn that took its place, or else `NOT_REPLACED`. A replaced turn stays, since
     * its calls have happened and its tokens were spent, but it leaves the conversation.
     */
    replaced_by: Generated<string>;
    revision: number;
    status: TurnStatus;
    error_code: string | null;
    tenant: string | null;
    created_at: number;
    first_text_at: number | null;
    ended_at: number | null;
    input_tokens: number;
    cached_input_tokens: number;
    output_tokens: number;
    /** How many of the turn's answers got each rating: its `feedback`, and its `ratedAnswers`. */
    thumbs_up: number;
    thumbs_down: number;
    /** Null unless the turn is running. */
    lease: number | null;
    /** When its lease or its wait runs out. Null once it has ended. */
    due_at: number | null;
    /** Its `UndoNote`s. Null unless an undo of one of its calls has begun. */
    undo_notes: string | null;
    /** `[attempt, text]`. */
    draft: string | null;
    /** The `Turn`, as `turn-body.ts` writes it. */
    body: string;
  };
  /** The large `Outcome`s that a turn's body refers to. A row never changes. */
  pagehand_results: { id: string; turn_id: string; outcome: string };
  /** One row for each distinct catalog, however many users have sent it. */
  pagehand_catalogs: { hash: string; document: string };
  pagehand_catalog_keys: { owner: string; key: string; hash: string; used_at: number };
  /** `hash` is of the embedding model and the text. `bytes` has a signed one for each dimension. */
  pagehand_vectors: { hash: string; read_at: number; bytes: Uint8Array };
  pagehand_files: {
    owner: string;
    id: string;
    /** Null until a message or a result binds it. */
    conversation_id: string | null;
    size: number;
    hash: string;
    created_at: number;
    /** The `DescribedFile`. */
    description: string;
  };
  pagehand_file_chunks: { owner: string; file_id: string; position: number; bytes: Uint8Array };
  /** `allowed` is the limit that the counter was last counted against, or 0 for none. */
  pagehand_counters: { key: string; value: number; expires_at: number; allowed: number };
}
